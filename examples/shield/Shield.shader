// An energy shield from a noisebake volume, for Unity: x and y lie on the surface, and z is time.
Shader "noisebake/Shield"
{
    Properties
    {
        [NoScaleOffset] _Volume ("Volume", 3D) = "" {}
        _Period ("Period (seconds)", Range(0.5, 20)) = 4
        _Tint ("Tint", Color) = (0.23, 0.65, 1, 1)
        _Contrast ("Contrast", Range(0, 4)) = 1.0
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Blend One One
        ZWrite Off
        Cull Off

        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #include "UnityCG.cginc"

            sampler3D _Volume;
            float _Period;
            float4 _Tint;
            float _Contrast;

            struct Interpolated
            {
                float4 position : SV_POSITION;
                float2 uv : TEXCOORD0;
            };

            Interpolated vert(appdata_base input)
            {
                Interpolated output;
                output.position = UnityObjectToClipPos(input.vertex);
                output.uv = input.texcoord.xy;
                return output;
            }

            float4 frag(Interpolated input) : SV_Target
            {
                float value = tex3D(_Volume, float3(input.uv, frac(_Time.y / _Period))).r;
                float energy = saturate(0.5 + (value - 0.5) * _Contrast);

                // A faint body, the tint where there is energy, and white at the peaks. The curve is the preview
                // page's, which works on screen colours, so a project in linear colour converts there and back.
                float3 tint = IsGammaSpace() ? _Tint.rgb : LinearToGammaSpace(_Tint.rgb);
                float3 glow = tint * (0.08 + 1.3 * energy * energy) + 0.7 * pow(energy, 6.0);
                return float4(IsGammaSpace() ? glow : GammaToLinearSpace(glow), 1);
            }
            ENDCG
        }
    }
}
