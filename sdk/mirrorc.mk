# Include this in a Makefile, above the rules that use its variables. It needs GNU Make and a POSIX
# shell. Make runs mirrorc before any goal, even under `make -n`, so `make -j` is safe.
#
# You can set these above the `include`. Their paths, and the path to the SDK, cannot contain
# spaces. The path of the project's own folder can.
#
#   MIRRORC_PROJECT     The project file. The default is mirrorc.toml.
#   MIRRORC_OUT         The output folder. Use one per configuration. The default is intermediates.
#   MIRRORC_ARGS        Options for `mirrorc generate`.
#   MIRRORC_JSON        Any value also builds saving and loading, as JSON and binary.
#   MIRRORC_IDLE_GOALS  Goals that generate nothing. Run them on their own. The default is
#                       `clean distclean`.
#   MIRRORC             The tool. The default is the SDK's.
#
# This file defines:
#
#   MIRRORC_CPPFLAGS    The include folders of the runtime and of the generated code.
#   MIRRORC_SOURCES     The generated sources and the runtime's. They include the parts for C# and
#                       Luau if the project emits those, but not the parts for Godot.
#   MIRRORC_OBJECTS     Their objects, which come with rules that build them.
#
# To put a module in its own library, use
# $(filter $(MIRRORC_OUT)/Reflection/Core/%,$(MIRRORC_OBJECTS)). Link the objects in
# $(MIRRORC_OUT)/runtime into one library only.

MIRRORC_SDK := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
MIRRORC ?= $(MIRRORC_SDK)/bin/mirrorc
MIRRORC_PROJECT ?= mirrorc.toml
MIRRORC_OUT ?= intermediates
MIRRORC_IDLE_GOALS ?= clean distclean

mirrorc_goal := $(.DEFAULT_GOAL)
mirrorc_list := $(MIRRORC_OUT)/sources.mk

# Make updates an included file before any goal, so nothing can compile too early. mirrorc runs in
# every build, because only it knows whether a header or a flag has changed.
ifneq ($(filter-out $(MIRRORC_IDLE_GOALS),$(or $(MAKECMDGOALS),all)),)
ifneq ($(filter $(MIRRORC_IDLE_GOALS),$(MAKECMDGOALS)),)
$(error Run `make $(filter $(MIRRORC_IDLE_GOALS),$(MAKECMDGOALS))` by itself: it deletes what the other goals need)
endif
include $(mirrorc_list)
$(mirrorc_list): mirrorc_always
	@$(MIRRORC) generate $(MIRRORC_PROJECT) --out $(MIRRORC_OUT) $(MIRRORC_ARGS) \
	    -- $(CXX) $(CPPFLAGS) $(CXXFLAGS) >/dev/null
	@{ printf 'mirrorc_found := '; find $(MIRRORC_OUT)/ -name '*.capi.h' \
	    -o -name 'ReflectionUnity_*.gen.cpp' -o -name 'LuauUnity_*.gen.cpp' \
	    | sed 's|//*|/|g' | sort | tr '\n' ' '; } >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
.PHONY: mirrorc_always
endif

mirrorc_shards := $(filter %.gen.cpp,$(mirrorc_found))
mirrorc_runtime := src/runtime.cpp
mirrorc_runtime += $(if $(MIRRORC_JSON),src/archive.cpp src/json.cpp)
mirrorc_runtime += $(if $(filter %.capi.h,$(mirrorc_found)),src/capi.cpp)
mirrorc_runtime += $(if $(findstring /LuauUnity_,$(mirrorc_found)),luau/binder.cpp)

MIRRORC_CPPFLAGS := -I$(MIRRORC_SDK)/include $(patsubst %/,-I%,$(sort $(dir $(mirrorc_shards))))
MIRRORC_SOURCES := $(mirrorc_shards) $(addprefix $(MIRRORC_SDK)/,$(mirrorc_runtime))
MIRRORC_OBJECTS := $(mirrorc_shards:.cpp=.o) $(mirrorc_runtime:%.cpp=$(MIRRORC_OUT)/runtime/%.o)

mirrorc_compile = $(CXX) $(CPPFLAGS) $(MIRRORC_CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(mirrorc_shards:.cpp=.o): %.o: %.cpp
	$(mirrorc_compile)

$(MIRRORC_OUT)/runtime/%.o: $(MIRRORC_SDK)/%.cpp
	@mkdir -p $(@D)
	$(mirrorc_compile)

-include $(MIRRORC_OBJECTS:.o=.d)

.DEFAULT_GOAL := $(mirrorc_goal)
