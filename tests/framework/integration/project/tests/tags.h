#define SCALE_TAGS "[scale][quick]"
