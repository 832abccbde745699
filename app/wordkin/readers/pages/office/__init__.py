"""OpenDocument text, RTF, PowerPoint and Excel files, through anydoc.

anydoc reads hidden text, deletions and comments as if they were shown, and knows no superscripts,
so each file is cleaned before anydoc gets it.
"""
