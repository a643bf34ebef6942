framework_sources += files('recipe.c', 'scalar_types.c', 'survey.c', 'type.c')
