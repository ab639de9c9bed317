typedef struct { int member; } record;
typedef unsigned short alias;
