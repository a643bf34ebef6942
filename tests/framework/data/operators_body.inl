static void CT(body)(const ct_axes *p)
{
    (void)p;
    enum { COUNT = 32 };
    CT_FOR_VALUES(with_edges, false, true) {
        ct_buffer *a =
            with_edges ? ct_edges(CT_TYPE(T), COUNT, false) : ct_random(CT_TYPE(T), COUNT);
        ct_buffer *b = ct_random(CT_TYPE(T), COUNT), *out = ct_alloc(CT_TYPE(T), 7 * COUNT);
        ct_buffer *expected = ct_alloc(CT_TYPE(T), out->count);
        for (int i = 0; i < COUNT; ++i) {
            for (ct_operator op = CT_SUM; op <= CT_MAX; ++op) {
                const ct_value total = ct_convert(CT_TYPE(T), ct_get(a, i));
                ct_fold(total, op, ct_get(b, i));
                ct_set(expected, op * COUNT + i, total);
                ct_set(expected, (4 + op) * COUNT + i, ct_identity(CT_TYPE(T), op));
            }
            ((T *)ct_write(expected))[3 * COUNT + i] =
                ct_sub(T, ((const T *)ct_read(a))[i], ((const T *)ct_read(b))[i]);
        }
        ct_launch(operate, ct_grid(1, COUNT), a, b, out, COUNT);
        ct_check(out, expected, .bitwise = true);
    }
}
