#include "preview/contact_sheet.h"

#include "base/checked.h"
#include "base/memory.h"

#include <stb_easy_font.h>
#include <stdio.h>
#include <string.h>

/* In pixels. A small slice is enlarged by a whole factor, up to SMALL_SLICE. */
enum { MARGIN = 12, TEXT_ZOOM = 2, LINE_HEIGHT = 26, SMALL_SLICE = 128, LARGE_SLICE = 512, MANY_SLICES = 64 };
enum { BACKGROUND = 24, LABEL_INK = 200, TITLE_INK = 255 };

typedef struct {
    nb_extent size;
    uint8_t *pixels;        /* RGB */
    uint32_t columns, rows; /* of one preset's cells */
    uint32_t cell_width, cell_height;
} sheet;

nb_miniature_def nb_contact_sheet_limits(size_t count) {
    return (nb_miniature_def){
        .max_bytes = UINT64_MAX, .max_side = count > MANY_SLICES ? LARGE_SLICE / 2 : LARGE_SLICE, .middle_slice = true};
}

static uint8_t *pixel_at(const sheet *self, uint32_t x, uint32_t y) {
    return self->pixels + 3 * ((size_t)y * self->size.side[0] + x);
}

/* Returns its width. With no sheet it only measures. The font has ASCII alone, so another character becomes "?". */
static uint32_t draw_text(const sheet *self, uint32_t left, uint32_t top, const char *text, uint8_t ink) {
    uint32_t width = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if ((*at & 0xc0) == 0x80)
            continue;
        char letter[2] = {(char)(*at >= ' ' && *at <= '~' ? *at : '?'), 0};
        float strokes[32][4][4]; /* rectangles, each with four corners of x, y, z and a colour */
        int count = self ? stb_easy_font_print(0, 0, letter, NULL, strokes, sizeof strokes) : 0;
        for (int i = 0; i < count; i++) {
            const float *from = strokes[i][0], *to = strokes[i][2];
            for (uint32_t y = (uint32_t)from[1] * TEXT_ZOOM; y < (uint32_t)to[1] * TEXT_ZOOM; y++)
                for (uint32_t x = (uint32_t)from[0] * TEXT_ZOOM; x < (uint32_t)to[0] * TEXT_ZOOM; x++)
                    memset(pixel_at(self, left + width + x, top + y), ink, 3);
        }
        width += (uint32_t)stb_easy_font_width(letter) * TEXT_ZOOM;
    }
    return width;
}

static uint32_t draw_label(const sheet *self, uint32_t left, uint32_t top, const nb_subject *subject) {
    char label[32];
    snprintf(label, sizeof label, "seed %u", subject->seed);
    return draw_text(self, left, top, label, LABEL_INK);
}

static uint32_t zoom_of(nb_extent size) {
    return NB_MAX(SMALL_SLICE / NB_MAX(size.side[0], size.side[1]), 1);
}

static uint32_t block_height(const sheet *self) {
    return LINE_HEIGHT + self->rows * self->cell_height;
}

static sheet lay_out(const nb_subject *subjects, size_t count, size_t seeds) {
    sheet self = {.columns = 1};
    uint32_t widest_title = 0;
    for (size_t i = 0; i < count; i++) {
        nb_extent size = subjects[i].miniature.size;
        uint32_t label_width = draw_label(NULL, 0, 0, &subjects[i]);
        uint32_t title_width = draw_text(NULL, 0, 0, subjects[i].name, 0);
        self.cell_width = NB_MAX(self.cell_width, NB_MAX(size.side[0] * zoom_of(size), label_width) + MARGIN);
        self.cell_height = NB_MAX(self.cell_height, size.side[1] * zoom_of(size) + LINE_HEIGHT + MARGIN);
        widest_title = NB_MAX(widest_title, title_width + MARGIN);
    }
    /* As many columns as make the whole about square. */
    while (self.columns < seeds && (size_t)self.columns * self.columns < count)
        self.columns++;
    self.rows = (uint32_t)nb_divide_up(seeds, self.columns);
    self.size = (nb_extent){{MARGIN + NB_MAX(self.columns * self.cell_width, widest_title),
                             MARGIN + (uint32_t)(count / seeds) * block_height(&self), 1}};
    return self;
}

static void draw(const sheet *self, const nb_subject *subjects, size_t count, size_t seeds) {
    memset(self->pixels, BACKGROUND, 3 * nb_slice_voxels(self->size));
    for (size_t i = 0; i < count; i++) {
        const nb_miniature *miniature = &subjects[i].miniature;
        uint32_t block_top = MARGIN + (uint32_t)(i / seeds) * block_height(self), cell = (uint32_t)(i % seeds);
        uint32_t left = MARGIN + cell % self->columns * self->cell_width;
        uint32_t top = block_top + LINE_HEIGHT + cell / self->columns * self->cell_height;
        uint32_t zoom = zoom_of(miniature->size);
        if (cell == 0)
            draw_text(self, MARGIN, block_top, subjects[i].name, TITLE_INK);
        nb_miniature_draw(miniature, 0, zoom, pixel_at(self, left, top), 3 * (size_t)self->size.side[0]);
        draw_label(self, left, top + miniature->size.side[1] * zoom + MARGIN / 2, &subjects[i]);
    }
}

bool nb_contact_sheet_draw(const nb_subject *subjects, size_t count, size_t seeds, nb_loaded_volume *picture,
                           nb_error *error) {
    (void)stb_easy_font_height; /* the header defines these whether they are used or not */
    (void)stb_easy_font_spacing;
    sheet self = lay_out(subjects, count, seeds);
    self.pixels =
        nb_extent_check(self.size, error) ? nb_host_allocate(NULL, nb_slice_voxels(self.size), 3, error) : NULL;
    if (!self.pixels)
        return false;
    draw(&self, subjects, count, seeds);
    *picture = (nb_loaded_volume){
        {.size = self.size, .channels = 3, .format = {NB_UNORM8, 3}, .tile = {true, true, true}}, self.pixels};
    return true;
}
