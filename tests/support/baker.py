"""The shared library through ctypes, declared by hand from noisebake_bake.h as any binding would be."""

import contextlib
import ctypes as c
import functools
import json

import numpy as np

from support import BUILD, FORMATS

SHARED_LIBRARY = BUILD / "libnoisebake-bake.so"
OK, INVALID_PRESET, INVALID_ARGUMENT, INVALID_VOLUME, OVER_BUDGET, OUT_OF_MEMORY, CANCELLED = range(7)
FORMAT_NAMES = ["default", *FORMATS, "planes"]
TEXEL_TYPES = ["u1", "<u2", "<f2", "<f4"]


def struct(**members):
    return type("Struct", (c.Structure,), {"_fields_": list(members.items())})


def callback(result, *arguments):
    return c.CFUNCTYPE(result, c.c_void_p, *arguments)


text, pointer, u32 = c.c_char_p, c.c_void_p, c.c_uint32
Message = struct(text=text, detail=text, severity=c.c_int, name=text, file=text, line=c.c_int, column=c.c_int, key=text)
Allocator = struct(allocate=pointer, release=pointer, context=pointer)
PresetRequest = struct(path=text, text=text, error=text)
Layout = struct(width=u32, height=u32, depth=u32, channels=c.c_int, type=c.c_int)
Volume = struct(error=text, voxels=pointer, layout=Layout)
VolumeRequest = struct(path=text, index=c.c_int, hint=Layout, layout_only=c.c_bool, volume=Volume)
Slices = struct(first=u32, count=u32, voxels=pointer, bytes=c.c_size_t)
Info = struct(
    width=u32,
    height=u32,
    depth=u32,
    channels=c.c_int,
    format=c.c_int,
    tiling=c.c_bool * 3,
    is_vector=c.c_bool,
    bytes=c.c_size_t,
)
PresetDef = struct(
    text=text,
    path=text,
    settings=c.POINTER(text),
    setting_count=c.c_int,
    read_preset=callback(None, c.POINTER(PresetRequest)),
    context=pointer,
    allocator=Allocator,
    reserved=pointer * 8,
)
BakeDef = struct(
    voxels=pointer,
    capacity=c.c_size_t,
    on_slices=callback(c.c_bool, c.POINTER(Slices)),
    format=c.c_int,
    first_slice=u32,
    slice_count=u32,
    field=text,
    read_volume=callback(None, c.POINTER(VolumeRequest)),
    on_progress=callback(c.c_bool, c.c_double),
    on_message=callback(None, c.POINTER(Message)),
    context=pointer,
    tasks=struct(parallel_for=pointer, worker_count=c.c_int, context=pointer),
    allocator=Allocator,
    memory_budget=c.c_uint64,
    simd=c.c_int,
    reserved=pointer * 8,
)
FUNCTIONS = {
    "nb_bake_version": [text],
    "nb_preset_defaults": [PresetDef],
    "nb_preset_create": [pointer, c.POINTER(PresetDef)],
    "nb_preset_destroy": [None, pointer],
    "nb_preset_is_valid": [c.c_bool, pointer],
    "nb_preset_message_count": [c.c_int, pointer],
    "nb_preset_message": [Message, pointer, c.c_int],
    "nb_preset_info": [Info, pointer],
    "nb_preset_content": [c.c_int, pointer],
    "nb_result_text": [text, c.c_int],
    "nb_bake_defaults": [BakeDef],
    "nb_bake_info": [Info, pointer, c.POINTER(BakeDef)],
    "nb_bake_memory": [c.c_int, pointer, c.POINTER(BakeDef), c.POINTER(c.c_uint64)],
    "nb_bake": [c.c_int, pointer, c.POINTER(BakeDef)],
}


@functools.cache
def library():
    loaded = c.CDLL(str(SHARED_LIBRARY))
    for name, (result, *arguments) in FUNCTIONS.items():
        getattr(loaded, name).restype, getattr(loaded, name).argtypes = result, arguments
    return loaded


def fill(definition, members):
    """Python functions become callbacks, which get neither the context nor a pointer to unwrap."""
    types = dict(definition._fields_)
    for name, value in members.items():
        if callable(value):
            value = types[name](lambda _, item, call=value: call(getattr(item, "contents", item)))
        setattr(definition, name, value.encode() if isinstance(value, str) else value)
    return definition


@contextlib.contextmanager
def preset(content, settings=(), **members):
    members |= {"text": content if isinstance(content, str) else json.dumps(content), "setting_count": len(settings)}
    members["settings"] = (text * len(settings))(*[setting.encode() for setting in settings])
    handle = library().nb_preset_create(fill(library().nb_preset_defaults(), members))
    try:
        yield handle
    finally:
        library().nb_preset_destroy(handle)


def messages(handle):
    return [library().nb_preset_message(handle, i) for i in range(library().nb_preset_message_count(handle))]


def bake_def(format="default", **members):
    return fill(library().nb_bake_defaults(), {"format": FORMAT_NAMES.index(format), **members})


def least_memory(handle, **members):
    need = c.c_uint64()
    assert library().nb_bake_memory(handle, bake_def(**members), need) == OK
    return need.value


def bake(handle, result=OK, **members):
    """The voxels, indexed [z, y, x, channel], or [channel, z, y, x] for planes."""
    definition = bake_def(**members)
    info = library().nb_bake_info(handle, definition)
    voxels = np.zeros(max(info.bytes, 1), "u1")
    definition.voxels, definition.capacity = voxels.ctypes.data, info.bytes
    assert library().nb_bake(handle, definition) == result
    if result != OK:
        return None
    size = (info.depth, info.height, info.width)
    if FORMAT_NAMES[info.format] == "planes":
        return voxels.view("<f4").reshape(info.channels, *size)
    channels, dtype = FORMATS[FORMAT_NAMES[info.format]]
    return voxels.view(dtype).reshape(*size, channels)


def lend(voxels):
    """A `read_volume` that answers with an array indexed [z, y, x, channel]."""
    depth, height, width, channels = voxels.shape
    layout = Layout(width, height, depth, channels, [np.dtype(t) for t in TEXEL_TYPES].index(voxels.dtype))
    return lambda request: setattr(request, "volume", Volume(None, voxels.ctypes.data, layout))
