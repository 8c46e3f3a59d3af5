%module(directors = "1") Swig

%{
#include "Actor.h"
#include "library.h"
%}

%include <attribute.i>
%include <std_map.i>
%include <std_string.i>
%include <std_vector.i>

#define REFLECT(...)
#define GENERATED_BODY()
#define PROPERTY(...)
#define FUNCTION(...)

%template(IntVector) std::vector<int>;
%template(IntMap) std::map<int, int>;
%template(StringMap) std::map<std::string, int>;
%attribute(Ours::FWeapon, int, Worth, GetWorth, SetWorth);
%feature("director") Ours::CActor;

// SWIG does not bind std::function, so a function pointer stands in for it. .NET marshals the
// delegate, and the program must keep that alive.
%pragma(csharp) moduleimports = "public delegate int Rule(int value);"
%typemap(cstype) int (*)(int) "Rule"
%typemap(imtype) int (*)(int) "Rule"
%typemap(csin) int (*)(int) "$csinput"
%extend Ours::CActor {
    void SetOnScore(int (*rule)(int)) { $self->OnScore = rule; }
    int Apply(int (*rule)(int), int value) const { return $self->Apply(rule, value); }
}

%include "Actor.h"
%include "library.h"
