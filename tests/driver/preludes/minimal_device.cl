/* An embedded device without images. */
#define __EMBEDDED_PROFILE__ 1
#undef __IMAGE_SUPPORT__
