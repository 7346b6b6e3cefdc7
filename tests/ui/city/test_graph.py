import numpy as np

from roadsim.ui.city.panels.graph import draw_graph
from roadsim.ui.kit import theme
from roadsim.ui.kit.geometry import Rect


def test_many_edits_cover_no_more_of_the_plots_than_one(player, screen):
    player.wait(20, dt_s=0.25)
    canvas, history = player.window.surface, screen.play.hud.history

    def drawn(*edits_s):
        history.edits_s = edits_s
        canvas.begin(theme.PANEL)
        draw_graph(canvas, Rect(0, 0, 240, 240), screen.state, history)
        return np.asarray(canvas.picture())[:240, :240]

    one, many = drawn(19), drawn(*range(1, 20))
    assert (one != drawn()).any() and (one != many).any()
    assert np.array_equal(one[:-12], many[:-12])
