#define FROM_QUOTED 2
