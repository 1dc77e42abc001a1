"""Reading what a preview page holds, without a browser."""

import base64
import json
import re

import numpy as np

SAMPLES = {"unorm8": "u1", "unorm16": "<u2", "float16": "<f2", "float32": "<f4"}


def page_data(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def page_voxels(volume):
    """Indexed [z, y, x, channel]."""
    return np.frombuffer(base64.b64decode(volume["voxels"]), SAMPLES[volume["sample"]]).reshape(
        *volume["size"][::-1], -1
    )
