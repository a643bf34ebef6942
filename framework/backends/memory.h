/* A backend's memory, and the work on whole arrays that is too large to bring to the host. Work
 * runs in order; ct_backend_finish waits for it and reports any error. */
#ifndef CT_BACKENDS_MEMORY_H
#define CT_BACKENDS_MEMORY_H

#include "elements/recipe.h"
#include "elements/survey.h"

CT_BEGIN_C_

enum { CT_MEMORY_ALIGNMENT = 256 };

size_t ct_memory_available(void);

/* Exactly `bytes`, at a multiple of CT_MEMORY_ALIGNMENT; NULL if there is no room. */
void *ct_memory_allocate(size_t bytes);
void ct_memory_free(void *device);

/* Whole pages, with an unmapped one on each side; NULL if there is no room. */
size_t ct_memory_page_size(void);
void *ct_memory_map(size_t bytes);
void ct_memory_unmap(void *device, size_t bytes);

/* `host` is free for other use as soon as this returns. */
void ct_memory_upload(void *device, const void *host, size_t bytes);
/* `host` holds the bytes after ct_backend_finish, as does each result below. */
void ct_memory_download(void *host, const void *device, size_t bytes);
void ct_memory_copy(void *to, const void *from, size_t bytes);
void ct_memory_fill(void *device, uint8_t byte, size_t bytes);

/* The tables of lanes in a recipe or a job are in host memory; the arrays are on the device. */
void ct_bulk_generate(const ct_recipe *recipe, void *device);
void ct_bulk_checksum(const void *device, size_t bytes, uint64_t *checksum);
void ct_bulk_compare(const ct_compare_job *job, ct_mismatches *result);
void ct_bulk_steps(const ct_steps_job *job, ct_step_totals *result);

CT_END_C_

#endif
