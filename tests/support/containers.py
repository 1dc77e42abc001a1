"""Readers for our containers that share nothing with the program's. Each gives a header and a list of levels."""

import struct
import zlib

import numpy as np
import yaml
import zstandard

from support import FORMATS, run, write_raw
from support.foreign import KTX2_MAGIC, KTX_MAGIC, PNG_MAGIC

TEXTURES = "v.ktx2 v.ktx v.dds v.asset"

# In the order of FORMATS: one, two and four channels of 8 bits, 16 bits, half and float.
VULKAN = dict(zip([9, 16, 37, 70, 77, 91, 76, 83, 97, 100, 103, 109], FORMATS)) | {43: "rgba8"}
DXGI = dict(zip([61, 49, 28, 56, 35, 11, 54, 34, 10, 41, 16, 2], FORMATS)) | {29: "rgba8"}
UNITY = dict(zip([5, 6, 8, 21, 22, 24, 45, 46, 48, 49, 50, 52], FORMATS)) | {4: "rgba8"}
GL_CODES = [0x8229, 0x822B, 0x8058, 0x822A, 0x822C, 0x805B, 0x822D, 0x822F, 0x881A, 0x822E, 0x8230, 0x8814]
GL = dict(zip(GL_CODES, FORMATS)) | {0x8C43: "rgba8"}
UNITY_TEXTURE = dict(zip([63, 62, 4, 9, 72, 74, 15, 16, 17, 18, 19, 20], FORMATS))

# A level of these is indexed [z, row of blocks, block, byte].
BLOCK_BYTES = {"bc4": 8, "bc5": 16, "bc7": 16}
VULKAN |= {139: "bc4", 141: "bc5", 145: "bc7", 146: "bc7"}
DXGI |= {80: "bc4", 83: "bc5", 98: "bc7", 99: "bc7"}
UNITY |= {102: "bc4", 104: "bc5", 109: "bc7", 108: "bc7"}
UNITY_TEXTURE |= {26: "bc4", 27: "bc5", 25: "bc7"}
GL |= {0x8DBB: "bc4", 0x8DBD: "bc5", 0x8E8C: "bc7", 0x8E8D: "bc7"}


def random_volume(name, size):
    """Any bit patterns, NaNs too."""
    channels, dtype = FORMATS[name]
    count = np.prod(size) * channels * np.dtype(dtype).itemsize
    return np.frombuffer(np.random.default_rng(count).bytes(count), dtype).reshape(*size[::-1], channels)


def convert(folder, voxels, outputs, *flags, **options):
    """Writes `voxels` to the files with these names in `folder`."""
    targets = [word for name in outputs.split() for word in ("-o", name)]
    return run("convert", write_raw(folder / "source.raw", voxels), *targets, *flags, cwd=folder, **options)


def same_bits(a, b):
    return a.shape == b.shape and a.dtype == b.dtype and a.tobytes() == b.tobytes()


def box_filter(voxels):
    """The next mip level: each side is stretched to a common multiple, and then averaged in equal parts."""
    for axis, old in enumerate(voxels.shape[:3]):
        new = max(old // 2, 1)
        stretched = np.moveaxis(voxels, axis, 0).repeat(new, axis=0)
        voxels = np.moveaxis(stretched.reshape(new, old, *stretched.shape[1:]).mean(axis=1, dtype="f8"), 0, axis)
    return voxels


def sample_type(name):
    return "u1" if name in BLOCK_BYTES else FORMATS[name][1]


def level_shape(size, level, name, layers=0):
    width, height, depth = (max(side >> level, 1) for side in size)
    if name in BLOCK_BYTES:
        return layers or depth, -(-height // 4), -(-width // 4), BLOCK_BYTES[name]
    return layers or depth, height, width, FORMATS[name][0]


def split_levels(data, size, count, name, layers=0):
    shapes = [level_shape(size, level, name, layers) for level in range(count)]
    parts = np.split(np.frombuffer(data, sample_type(name)), np.cumsum([np.prod(shape) for shape in shapes])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes)]


def split_layers(data, size, count, name, layers):
    """For DDS and Unity, where each layer has its own mip chain."""
    chains = [split_levels(part, size, count, name) for part in np.frombuffer(data, "u1").reshape(layers, -1)]
    return [np.concatenate(level) for level in zip(*chains)]


def parse_keys(data):
    keys = {}
    while data:
        (length,) = struct.unpack_from("<I", data)
        key, value = data[4 : 4 + length].split(b"\0", 1)
        keys[key.decode()] = value
        data = data[4 + length + -length % 4 :]
    return keys


def read_ktx2(path):
    data = path.read_bytes()
    assert data.startswith(KTX2_MAGIC)
    fields = "format type_size width height depth layers faces levels scheme dfd_at dfd_size keys_at keys_size"
    header = dict(zip(fields.split(), struct.unpack_from("<13I", data, 12)))
    header["global_data"] = struct.unpack_from("<2Q", data, 64)
    header["descriptor"] = data[header["dfd_at"] :][: header["dfd_size"]]
    header["keys"] = parse_keys(data[header["keys_at"] :][: header["keys_size"]])
    header["index"] = list(struct.iter_unpack("<3Q", data[80 : 80 + 24 * header["levels"]]))
    unpack = {0: bytes, 2: zstandard.ZstdDecompressor().decompress, 3: zlib.decompress}[header["scheme"]]
    levels = [unpack(data[at : at + length]) for at, length, _ in header["index"]]
    assert [len(level) for level in levels] == [unpacked for _, _, unpacked in header["index"]]
    size = header["width"], header["height"], header["depth"]
    return header, split_levels(b"".join(levels), size, header["levels"], VULKAN[header["format"]], header["layers"])


def read_ktx(path):
    data = path.read_bytes()
    assert data.startswith(KTX_MAGIC + b"\1\2\3\4")
    fields = "type type_size gl_format format base_format width height depth layers faces levels keys_size"
    header = dict(zip(fields.split(), struct.unpack_from("<12I", data, 16)))
    header["keys"] = parse_keys(data[64:][: header["keys_size"]])
    name, at, levels = GL[header["format"]], 64 + header["keys_size"], []
    for level in range(header["levels"]):
        shape = level_shape((header["width"], header["height"], header["depth"]), level, name, header["layers"])
        (length,) = struct.unpack_from("<I", data, at)
        row_bytes = shape[2] * shape[3] * header["type_size"]
        rows = np.frombuffer(data, "u1", length, at + 4).reshape(shape[0] * shape[1], row_bytes + -row_bytes % 4)
        levels.append(rows[:, :row_bytes].copy().view(sample_type(name)).reshape(shape))
        at += 4 + length
    assert at == len(data)
    return header, levels


def read_dds(path):
    data = path.read_bytes()
    fields = (
        "magic size flags height width pitch depth levels reserved pixel_size pixel_flags four_cc masks "
        "caps caps2 unused format dimension misc array_size alpha_mode"
    )
    header = dict(zip(fields.split(), struct.unpack_from("<4s7I44s2I4s20s2I12s5I", data)))
    size = header["width"], header["height"], header["depth"]
    return header, split_layers(data[148:], size, header["levels"], DXGI[header["format"]], header["array_size"])


def read_asset(path):
    """The header's values are all text, as Unity reads them."""
    ((kind, header),) = yaml.load(path.read_bytes(), yaml.BaseLoader).items()
    header["class"] = kind
    data = bytes.fromhex(header["_typelessdata"])
    is_2d = kind == "Texture2D"
    assert len(data) == int(header["image data"]) == int(header["m_CompleteImageSize" if is_2d else "m_DataSize"])
    name = UNITY_TEXTURE[int(header["m_TextureFormat"])] if is_2d else UNITY[int(header["m_Format"])]
    width, height, depth = (int(header.get(key, 1)) for key in ("m_Width", "m_Height", "m_Depth"))
    layers = depth if kind == "Texture2DArray" else 1
    return header, split_layers(data, (width, height, depth // layers), int(header["m_MipCount"]), name, layers)


READERS = {".ktx2": read_ktx2, ".ktx": read_ktx, ".dds": read_dds, ".asset": read_asset}


def read_levels(path):
    """As they are stored."""
    return READERS[path.suffix](path)[1]


def read_pictures(path):
    """The levels of a plain format as its engine shows them, with the top row first. Unity stores that row last."""
    return [np.ascontiguousarray(level[:, :: -1 if path.suffix == ".asset" else 1]) for level in read_levels(path)]


def png_chunks(path):
    data, chunks = path.read_bytes()[len(PNG_MAGIC) :], {}
    while data:
        length, kind = struct.unpack_from(">I4s", data)
        chunks[kind] = chunks.get(kind, b"") + data[8 : 8 + length]
        data = data[12 + length :]
    return chunks


def read_png(path):
    """Indexed [y, x, channel]. Pillow keeps only 8 bits of colour; this keeps 16, but knows only the Up filter."""
    chunks = png_chunks(path)
    width, height, bits = struct.unpack_from(">2IB", chunks[b"IHDR"])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), "u1").reshape(height, -1)
    assert (rows[:, 0] == 2).all()
    samples = np.cumsum(rows[:, 1:], axis=0, dtype="u1").view(f">u{bits // 8}")
    return samples.astype(f"<u{bits // 8}").reshape(height, width, -1)
