%module(directors = "1") Swig

%{
#include "Actor.h"
%}

%include <std_string.i>
%include <std_vector.i>

#define REFLECT(...)
#define GENERATED_BODY()
#define PROPERTY(...)
#define FUNCTION(...)

%template(IntVector) std::vector<int>;
%feature("director") Ours::CActor;
%include "Actor.h"
