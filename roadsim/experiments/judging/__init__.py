"""From the trials to an answer: how sure a change is, and on which streets it was felt."""
