import pytest

from roadsim.art.sprites.sheet import SpriteSheet
from roadsim.base.errors import RoadsimError


@pytest.mark.parametrize(
    "ask", [SpriteSheet.image, SpriteSheet.size_m, lambda s, n: s.place(n, 0, 0)]
)
def test_a_sprite_lost_from_the_install_is_named(ask):
    with pytest.raises(RoadsimError, match=r"taxi\.pcx: .*Install roadsim again"):
        ask(SpriteSheet({}), "taxi")
