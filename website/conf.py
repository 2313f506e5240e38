"""Sphinx's settings. build.py gathers the pages and runs it."""

project = html_title = "Descent"
author = "the Descent developers"
copyright = "2027, the Descent developers"

extensions = ["myst_nb", "sphinx-mathjax-offline"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # The stored outputs are the tested ones.

html_theme = "sphinx_book_theme"
html_static_path = ["static"]
html_css_files = ["course.css"]
html_theme_options = {
    "navbar_persistent": [],  # The sidebar has the search box already.
    "use_download_button": True,
    "extra_footer": "Each lab is a still picture here. To move it, run the course in JupyterLab.",
}
