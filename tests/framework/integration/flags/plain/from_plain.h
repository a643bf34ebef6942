#define FROM_PLAIN 3
