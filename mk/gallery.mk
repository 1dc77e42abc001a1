# `make gallery` redraws the pictures of docs/gallery.md and the README's animation, and copies the presets into the
# page. A test fails while a listing is out of date.

.PHONY: gallery

PACKAGES_gallery += python3-pil fonts-dejavu-core

gallery: $(PROGRAM)
	$(PYTHON) -B docs/gallery.py $(PROGRAM)
