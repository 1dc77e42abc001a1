/* Lowering: a recipe becomes a graph, in which equal operations on equal inputs are one. */
#ifndef NB_GRAPH_LOWER_H
#define NB_GRAPH_LOWER_H

#include "graph/op.h"

/* Lowers the whole recipe, or only the field at a key path such as "base.warp.by". A path that leads to no field is
 * NB_USAGE. The graph must not move. Release it with nb_arena_free(&graph->memory), also after a failure. */
bool nb_lower(nb_graph *graph, const nb_recipe *recipe, const char *path, const nb_host *host, nb_error *error);

/* The rest is for the types' `lower`, which may change the domain or the points in a copy of its site. After a failure
 * these give an operation that stands for nothing, so no caller needs to check. */

/* The field so far; an operand, or NULL if there is none; and the picture before the step that the site is in. */
nb_op *nb_lower_input(const nb_site *site);
nb_op *nb_lower_operand(const nb_site *site, int index, uint32_t copy);
nb_op *nb_lower_so_far(const nb_site *site);
/* Any node; and any field, as if it were an operand with this seed. */
nb_op *nb_lower_site(const nb_site *site);
nb_op *nb_lower_inner(const nb_site *site, const nb_field *field, uint32_t seed);
nb_op *nb_lower_fail(const nb_site *site, nb_status status, const char *message);

/* Finds or adds an operation on the site's domain. It copies `settings`, which must hold all that decides the values.
 */
nb_op *nb_add_op(const nb_site *site, const nb_op_type *type, const void *settings, size_t size,
                 nb_op *const inputs[NB_MAX_INPUTS]);
#define NB_ADD_OP(site, type, settings, ...) \
    nb_add_op(site, type, &(settings), sizeof(settings), (nb_op *const[NB_MAX_INPUTS]){__VA_ARGS__})
/* The same with the type and the settings of the site's node. */
#define NB_ADD_NODE(site, ...)                                                                     \
    nb_add_op(site, (site)->node->type, (site)->node->settings, (site)->node->type->settings_size, \
              (nb_op *const[NB_MAX_INPUTS]){__VA_ARGS__})

/* The seed of the site's field, with all those above it. */
uint32_t nb_seed_at(const nb_site *site);
bool nb_field_has(const nb_field *field, const nb_op_type *type);

#endif
