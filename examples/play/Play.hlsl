// Plays noisebake's volumes and flipbooks, as Custom Function nodes of Unity's Shader Graph. docs/engines.md has the steps.
// Loops is time / period, and v = 0 is the bottom of the picture, as everywhere in Unity.
#ifndef NOISEBAKE_PLAY_INCLUDED
#define NOISEBAKE_PLAY_INCLUDED

void PlayVolume_float(UnityTexture3D Volume, float2 UV, float Loops, out float4 Color)
{
    Color = Volume.tex.Sample(Volume.samplerstate, float3(UV, Loops));
}

// One texel of a frame. The first frame is at the top left. It stays half a texel inside the padding.
float4 NoisebakeSample(UnityTexture2D book, float2 grid, float padding, float frame, float2 uv)
{
    float2 cell = book.texelSize.zw / grid;
    float2 inside = clamp(padding + uv * (cell - 2.0 * padding), 0.5, cell - 0.5);
    float row = floor((frame + 0.5) / grid.x);
    float2 corner = float2(frame - row * grid.x, grid.y - 1.0 - row) * cell;
    return book.tex.Sample(book.samplerstate, (corner + inside) * book.texelSize.xy);
}

// Motion has 8 or 16 bits with green up, and the grid and padding of Colors. MotionScale comes from `noisebake info`;
// 0 gives a cross-fade. Tiles is 1 on the axes on which the frames wrap, and else 0. Premultiply a colour.
void PlayFlipbook_float(UnityTexture2D Colors, UnityTexture2D Motion, float2 Grid, float Padding, float MotionScale,
                        float2 Tiles, float2 UV, float Loops, out float4 Color)
{
    float count = Grid.x * Grid.y;
    float first = min(floor(frac(Loops) * count), count - 1.0);
    Color = 0.0;
    for (int i = 0; i < 2; i++)
    {
        float frame = first + i + 0.5 < count ? first + i : 0.0;
        float since = frac(Loops) * count - (first + i);
        float2 moved = UV - since * MotionScale * (2.0 * NoisebakeSample(Motion, Grid, Padding, frame, UV).rg - 1.0);
        Color += (1.0 - abs(since)) * NoisebakeSample(Colors, Grid, Padding, frame, lerp(moved, frac(moved), Tiles));
    }
}

#endif
