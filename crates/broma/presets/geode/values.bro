// The small types that Geometry Dash 2.2081 passes by value.

namespace cocos2d {

// These three have copy constructors of their own, so no platform passes them in registers.

[[ScriptValue]]
class CCPoint {
    CCPoint() : x(0), y(0) {}
    CCPoint(float x, float y) : x(x), y(y) {}
    CCPoint(CCPoint const& from) : x(from.x), y(from.y) {}

    CCPoint operator+(CCPoint const& by) const { return {x + by.x, y + by.y}; }
    CCPoint operator-(CCPoint const& by) const { return {x - by.x, y - by.y}; }
    CCPoint operator*(float by) const { return {x * by, y * by}; }
    CCPoint operator/(float by) const { return {x / by, y / by}; }

    float x;
    float y;
}

[[ScriptValue]]
class CCSize {
    CCSize() : width(0), height(0) {}
    CCSize(float width, float height) : width(width), height(height) {}
    CCSize(CCSize const& from) : width(from.width), height(from.height) {}

    float width;
    float height;
}

[[ScriptValue]]
class CCRect {
    CCRect() {}
    CCRect(float x, float y, float width, float height) : origin(x, y), size(width, height) {}
    CCRect(CCRect const& from) : origin(from.origin), size(from.size) {}

    CCPoint origin;
    CCSize size;
}

[[ScriptValue]] struct CCAffineTransform { float a; float b; float c; float d; float tx; float ty; }
[[ScriptValue]] class CCAcceleration { double x; double y; double z; double timestamp; }
[[ScriptValue]] struct CCIMEKeyboardNotificationInfo { CCRect begin; CCRect end; float duration; }
[[ScriptValue]] struct cc_timeval { long tv_sec; int tv_usec; }
[[ScriptValue]] struct extension::RGBA { double r; double g; double b; double a; }
[[ScriptValue]] struct extension::HSV { double h; double s; double v; }

// Each of these is a typedef, and symbols hold the name of the struct behind it.

[[ScriptValue, symbol("_ccColor3B")]] struct ccColor3B { uint8_t r; uint8_t g; uint8_t b; }
[[ScriptValue, symbol("_ccColor4B")]] struct ccColor4B { uint8_t r; uint8_t g; uint8_t b; uint8_t a; }
[[ScriptValue, symbol("_ccColor4F")]] struct ccColor4F { float r; float g; float b; float a; }
[[ScriptValue, symbol("_ccBlendFunc")]] struct ccBlendFunc { unsigned src; unsigned dst; }
[[ScriptValue, symbol("_ccVertex2F")]] struct ccVertex2F { float x; float y; }
[[ScriptValue, symbol("_ccVertex3F")]] struct ccVertex3F { float x; float y; float z; }
[[ScriptValue, symbol("_ccTex2F")]] struct ccTex2F { float u; float v; }

[[ScriptValue, symbol("_ccHSVValue")]]
struct ccHSVValue { float h; float s; float v; bool absoluteSaturation; bool absoluteBrightness; }

[[ScriptValue, symbol("_ccBezierConfig")]]
struct ccBezierConfig { CCPoint endPosition; CCPoint controlPoint_1; CCPoint controlPoint_2; }

[[ScriptValue, symbol("_ccTexParams")]]
struct ccTexParams { unsigned minFilter; unsigned magFilter; unsigned wrapS; unsigned wrapT; }

[[ScriptValue, symbol("_ccQuad3")]]
struct ccQuad3 { ccVertex3F bl; ccVertex3F br; ccVertex3F tl; ccVertex3F tr; }

[[ScriptValue, symbol("_ccV3F_C4B_T2F")]]
struct ccV3F_C4B_T2F { ccVertex3F vertices; ccColor4B colors; ccTex2F texCoords; }

// Functions take a pointer to one for a whole array of them, so scripts cannot make one.
[[symbol("_ccV3F_C4B_T2F_Quad")]]
struct ccV3F_C4B_T2F_Quad {
    ccV3F_C4B_T2F tl;
    ccV3F_C4B_T2F bl;
    ccV3F_C4B_T2F tr;
    ccV3F_C4B_T2F br;
    PAD = 0;
    ccV3F_C4B_T2F_Quad(ccV3F_C4B_T2F_Quad const&);
}

// Scripts have no use for its 68 numbers, but a class holds one before other fields.
struct ParticleStruct {
    ParticleStruct();
    PAD = 0x104;
    float frictionRotVar;
    gd::string sFrame;
}

enum CCTextAlignment { kCCTextAlignmentLeft, kCCTextAlignmentCenter, kCCTextAlignmentRight }
enum CCVerticalTextAlignment {
    kCCVerticalTextAlignmentTop, kCCVerticalTextAlignmentCenter, kCCVerticalTextAlignmentBottom
}
enum TextureQuality { kTextureQualityLow = 1, kTextureQualityMedium, kTextureQualityHigh }
enum tCCPositionType { kCCPositionTypeFree, kCCPositionTypeRelative, kCCPositionTypeGrouped }
enum ccTouchesMode { kCCTouchesAllAtOnce, kCCTouchesOneByOne }
enum CCProgressTimerType { kCCProgressTimerTypeRadial, kCCProgressTimerTypeBar }
enum PopTransition { kPopTransitionFade, kPopTransitionMoveInT }

// Scripts see these as plain numbers.
enum enumKeyCodes : int;
enum CCObjectType : int;
enum CCTexture2DPixelFormat : int;
enum CCImage::EImageFormat : int;
enum CCImage::ETextAlign : int;
enum ccDirectorProjection : int;
enum ccGLServerState : int;
enum ccKeypadMSGType : int;
enum ccScriptType : int;
enum LanguageType : int;
enum TargetPlatform : int;
enum tCCMenuState : int;
enum tOrientation : int;
enum extension::CCTableViewVerticalFillOrder : int;
enum extension::EditBoxInputFlag : int;
enum extension::EditBoxInputMode : int;
enum extension::KeyboardReturnType : int;
enum BorderAlignment : int;
using CC_XML_CHAR = unsigned char;
using ccLanguageType = LanguageType;
using _ccColor4F = ccColor4F;
using extension::CCControlEvent = unsigned;
using extension::CCControlState = unsigned;

using SEL_CallFunc = selector<void (CCObject*)>;
using SEL_CallFuncN = selector<void (CCObject*, CCNode*)>;
using SEL_CallFuncND = selector<void (CCObject*, CCNode*, void*)>;
using SEL_CallFuncO = selector<void (CCObject*, CCObject*)>;
using SEL_MenuHandler = selector<void (CCObject*, CCObject*)>;
using SEL_SCHEDULE = selector<void (CCObject*, float)>;
using extension::SEL_CCControlHandler = selector<void (CCObject*, CCObject*, unsigned)>;
using extension::SEL_HttpResponse = selector<void (CCObject*, CCHttpClient*, CCHttpResponse*)>;

}

enum ResolutionPolicy : int;
enum FMOD_DSP_TYPE : int;
enum FMOD_OPENSTATE : int;
enum FMOD_OUTPUTTYPE : int;
enum FMOD_PLUGINTYPE : int;
enum FMOD_PORT_TYPE : int;
enum FMOD_RESULT : int;
enum FMOD_SOUNDGROUP_BEHAVIOR : int;
enum FMOD_SPEAKER : int;
enum FMOD_SPEAKERMODE : int;

// The letters give the order of the Random number, the Seed and the Value. `seeded` takes their
// positions.
namespace geode {
using SeedValueRS = seeded<0, 1>;
using SeedValueSR = seeded<1, 0>;
using SeedValueRSV = seeded<0, 1, 2>;
using SeedValueRVS = seeded<0, 2, 1>;
using SeedValueSRV = seeded<1, 0, 2>;
using SeedValueSVR = seeded<2, 0, 1>;
using SeedValueVRS = seeded<1, 2, 0>;
using SeedValueVSR = seeded<2, 1, 0>;
}
