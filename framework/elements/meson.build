framework_sources += files('recipe.c', 'survey.c', 'type.c')
