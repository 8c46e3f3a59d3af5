# Include this in a GNU Makefile, above the rules that use what it defines:
#
#   MIRRORC_CPPFLAGS   the include folders of the runtime and of the generated code
#   MIRRORC_SOURCES    the generated sources and the runtime's
#   MIRRORC_OBJECTS    their objects, for which it has rules

MIRRORC_SDK := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
MIRRORC ?= $(MIRRORC_SDK)/bin/mirrorc
MIRRORC_PROJECT ?= mirrorc.toml
MIRRORC_OUT ?= intermediates
MIRRORC_IDLE_GOALS ?= clean distclean

mirrorc_goal := $(.DEFAULT_GOAL)
mirrorc_list := $(MIRRORC_OUT)/sources.mk

# Make brings an included file up to date before any goal, so nothing can compile too early. mirrorc
# knows best what is out of date, flags included, and so is asked in every build.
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
