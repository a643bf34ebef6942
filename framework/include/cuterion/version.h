/* The release of Cuterion that these headers belong to.
 *
 *     #if CT_VERSION_MAJOR > 0 || CT_VERSION_MINOR >= 2
 */
#ifndef CUTERION_VERSION_H
#define CUTERION_VERSION_H

/** As three numbers, and as a string. */
#define CT_VERSION_MAJOR 0
#define CT_VERSION_MINOR 1
#define CT_VERSION_PATCH 0
#define CT_VERSION "0.1.0"

#endif
