framework_sources += files('generators.c', 'recipe.c', 'segments.c')
