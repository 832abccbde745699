"""How `query.reuse` finds what texts share: shelf -> candidates -> alignment -> stretches."""
