static void CT(body)(const ct_axes *p)
{
    const T *items = ct_read(ct_counting(CT_TYPE(T), p->N + 1, 128));
    cr_assert(items[p->N] == (T)p->N);
    cr_assert(ct_add(T, ct_highest(T), 1) == ct_lowest(T));
}
