import ast
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "roadsim"
LAYERS = ["mapfile", "network", "sim", "games", "runtime", "art", "ui", "api", "cli"]


def imports():
    for path in PACKAGE.rglob("*.py"):
        top = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((top, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((top, f"{node.module}.{alias.name}") for alias in node.names)


def height(name):
    """Modules that belong to no layer, such as errors, lie below them all."""
    return LAYERS.index(name) if name in LAYERS else -1


def test_imports_point_one_way():
    upward = [
        (top, name)
        for top, name in imports()
        if name.startswith("roadsim.") and not top.startswith("__")
        if height(name.split(".")[1]) > height(top)
    ]
    assert upward == []


def test_only_the_window_imports_arcade():
    assert {top for top, name in imports() if name.startswith(("arcade", "pyglet"))} == {"ui"}
