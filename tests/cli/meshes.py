"""Meshes of ducts, as lists of triangles, and writers for them."""

import struct

import numpy as np


def unit(vector):
    return np.array(vector, float) / np.linalg.norm(vector)


def duct(direction, length, outline, capped=False, oblique=0.0):
    """A prism from the origin over a polygon of complex numbers. `oblique` is the slope of its two ends."""
    along = unit(direction)
    first = unit(np.cross([0.1, 0.2, 1] if along[2] else [0, 0, 1], along))
    ring = np.outer(outline.real, first + oblique * along) + np.outer(outline.imag, np.cross(along, first))
    far = length * along
    triangles = []
    for a, b in zip(ring, np.roll(ring, -1, axis=0), strict=True):
        triangles += [(a, b, b + far), (a, b + far, a + far)]
        if capped:
            triangles += [(b, a, 0 * far), (a + far, b + far, far)]
    return triangles


def circle(diameter, corners=64):
    """A polygon with the circle's area."""
    turn = 2 * np.pi / corners
    return diameter / 2 * np.sqrt(turn / np.sin(turn)) * np.exp(1j * turn * np.arange(corners))


def rectangle(width, height):
    return np.array([complex(x * width, y * height) / 2 for x, y in [(1, 1), (-1, 1), (-1, -1), (1, -1)]])


def stl(triangles):
    facets = (struct.pack("<12fH", 0, 0, 0, *np.ravel(triangle), 0) for triangle in triangles)
    return struct.pack("<80sI", b"", len(triangles)) + b"".join(facets)
