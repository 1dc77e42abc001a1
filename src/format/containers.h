/* Each container's writer, for the table in file_plan.c, and its reader, for the table in detect.c. */
#ifndef NB_FORMAT_CONTAINERS_H
#define NB_FORMAT_CONTAINERS_H

#include "format/decoder.h"
#include "format/encoder.h"

#define NB_KTX2_MAGIC "\xabKTX 20\xbb\r\n\x1a\n"
#define NB_KTX_MAGIC "\xabKTX 11\xbb\r\n\x1a\n"
#define NB_PNG_MAGIC "\x89PNG\r\n\x1a\n"

extern const nb_container nb_ktx2, nb_ktx, nb_raw, nb_png, nb_dds, nb_asset, nb_exr, nb_vf, nb_fga;

/* Reads and checks a header, and fills in the decoder's texture. Headers are copied to and from structures as they are,
 * like voxels, since every target is little-endian. */
typedef bool nb_header_reader(nb_decoder *decoder, nb_error *error);
nb_header_reader nb_ktx2_read, nb_ktx_read, nb_raw_read, nb_png_read, nb_dds_read, nb_asset_read;
nb_header_reader nb_bmp_read, nb_tga_read, nb_jpeg_read, nb_shadertoy_read, nb_exr_read, nb_vf_read, nb_fga_read;

#endif
