#include "runner/criterion/messages.h"

#include <criterion/criterion.h>
#include <criterion/internal/assert/types.h>

#include <string.h>

/* A node with parameters is a comparison; any other combines its children. */
void ct_describe_assertion_tree(ct_text *text, const struct cri_assert_node *node)
{
    const struct cri_assert_param *parameter = node->params;
    if (parameter->name || !node->nchild) {
        ct_text_printf(text, "%s%s", text->length ? "\n" : "", node->repr ? node->repr : "");
        for (; parameter < node->params + CRI_ASSERT_MAX_PARAMS && parameter->name; ++parameter)
            if (parameter->type == CRI_ASSERT_RT_STR && parameter->data)
                ct_text_printf(text, "\n  %s: %s", parameter->name, (const char *)parameter->data);
        return;
    }
    for (size_t i = 0; i < node->nchild; ++i)
        if (!node->children[i].pass)
            ct_describe_assertion_tree(text, &node->children[i]);
}

static void remove_bytes(ct_text *text, char *start, size_t count)
{
    memmove(start, start + count, strlen(start + count) + 1);
    text->length -= count;
}

void ct_hide_call_sites(ct_text *text)
{
    static const char opening[] = "__extension__({ const ct_site_ ct_outer_site_";
    static const char before_call[] = "); ", closing[] = "; })";
    for (char *start = text->data; start && (start = strstr(start, opening));) {
        const char *call = strstr(start, before_call);
        char *end = call ? strstr(call + strlen(before_call), closing) : NULL;
        if (!end)
            return;
        remove_bytes(text, end, strlen(closing));
        remove_bytes(text, start, (size_t)(call - start) + strlen(before_call));
    }
}
