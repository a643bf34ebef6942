/* The axes that the device-scan tests share with their kernels. Items of type T are combined in
 * type ACC and stored as OUT. */
#ifndef DEVICE_SCAN_FORMS_H
#define DEVICE_SCAN_FORMS_H

#include "../scan/scan.h"

/* Where the scan starts: nowhere, at a value passed by the host, or at one in device memory. */
enum scan_start { START_NONE, START_VALUE, START_ON_DEVICE };
#define STARTS(X) X(START_NONE) X(START_VALUE) X(START_ON_DEVICE)

/* An exclusive scan with no start begins with an identity, since it must put something first. */
#define BEGINS_AT_FIRST_ITEM(start, mode) ((start) == START_NONE && (mode) == MODE_INCLUSIVE)

#endif
