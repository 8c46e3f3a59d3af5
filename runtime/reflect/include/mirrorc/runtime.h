// This header includes all that you need for run-time reflection.
#pragma once

#include <mirrorc/path.h>
#include <mirrorc/registry.h>
#include <mirrorc/type.h>
#include <mirrorc/visit.h>
