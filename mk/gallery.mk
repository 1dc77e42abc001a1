# `make gallery` redraws the pictures of the README, the gallery and the tutorial, and copies the presets' params into
# the gallery. A test fails while a list there is out of date. ONLY='key-*' redraws the pictures of those names.

.PHONY: gallery

PACKAGES_gallery += python3-pil fonts-dejavu-core

gallery: $(PROGRAM)
	PYTHONPATH=docs $(PYTHON) -B -m pictures $(PROGRAM) $(if $(ONLY),'$(ONLY)')
