#include "backends/assertion.h"

#include "support/text.h"

#include <string.h>

uint64_t ct_number_of_index(const ct_index_ *index)
{
    return index->along_[0] +
           index->size_[0] * (index->along_[1] + (uint64_t)index->size_[1] * index->along_[2]);
}

static void print_index(ct_text *text, const char *lead, const ct_index_ *index)
{
    const unsigned *along = index->along_;
    if (index->size_[1] == 1 && index->size_[2] == 1)
        ct_text_printf(text, "%s %u", lead, along[0]);
    else
        ct_text_printf(text, "%s (%u, %u, %u)", lead, along[0], along[1], along[2]);
}

static void print_operand(ct_text *text, ct_shown_ operand)
{
    double real;
    memcpy(&real, &operand.bits_, sizeof real);
    if (operand.kind_ == CT_SHOWN_FLOAT_ || operand.kind_ == CT_SHOWN_DOUBLE_)
        ct_text_printf(text, "%.*g", operand.kind_ == CT_SHOWN_FLOAT_ ? 9 : 17, real);
    else if (operand.kind_ == CT_SHOWN_SIGNED_)
        ct_text_printf(text, "%lld", (long long)operand.bits_);
    else
        ct_text_printf(text, operand.kind_ == CT_SHOWN_POINTER_ ? "%#llx" : "%llu", operand.bits_);
}

void ct_describe_assertion(const ct_assertion_ *record, ct_fault *fault)
{
    ct_text text = {0};
    ct_text_printf(&text, "ct_assert(%.*s) is false", (int)sizeof record->text_, record->text_);
    if (record->relation_[0]) {
        ct_text_printf(&text, ": ");
        print_operand(&text, record->left_);
        ct_text_printf(&text, " %.*s ", (int)sizeof record->relation_, record->relation_);
        print_operand(&text, record->right_);
    }
    print_index(&text, "\n  in thread", &record->thread_);
    print_index(&text, " of block", &record->block_);
    ct_text_printf(&text, ", at %.*s:%d", (int)sizeof record->file_, record->file_, record->line_);
    if (record->count_ > 1)
        ct_text_printf(&text, "\n  %llu threads failed an assertion", record->count_);
    *fault = (ct_fault){.error = "cudaErrorAssert"};
    snprintf(fault->text, sizeof fault->text, "%s", text.data);
    ct_text_free(&text);
}
