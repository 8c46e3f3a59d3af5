// What the preset adds to the game's own classes, and to those of Cocos that it does not complete.

// On Windows it is a part of the game, and not of the Cocos library.
[[partial, binary("GeometryDash.bro")]] class cocos2d::CCLightning {}

// The bindings' fields of these four are not those of Geode's headers.
namespace cocos2d {

[[partial]]
class CCAnimate {
    CCAnimation* m_pAnimation;
    [[NoLua]] void* m_pSplitTimes;
    int m_nNextFrame;
    CCSpriteFrame* m_pOrigFrame;
    unsigned m_uExecutedLoops;
    bool m_bRecenterFrames;
    bool m_bRecenterChildren;
}

[[partial]]
class CCFileUtils {
    CCDictionary* m_pFilenameLookupDict;
    gd::vector<gd::string> m_searchResolutionsOrderArray;
    gd::vector<gd::string> m_searchPathArray;
    gd::string m_strDefaultResRootPath;
    gd::map<gd::string, gd::string> m_fullPathCache;
    gd::string m_strAndroidPath;
}

[[partial]]
class CCParticleSystemQuad {
    ccV3F_C4B_T2F_Quad* m_pQuads;
    [[NoLua]] void* m_pIndices;
    mac, ios { unsigned m_uVAOname; }
    unsigned m_pBuffersVBO[2];
    CCRect m_tTextureRect;
    ccColor4B m_tQuadColor;
    uint16_t m_uParticleIdx;
    uint8_t m_uOpacity;
}

[[partial]]
class CCTouchDispatcher {
    CCArray* m_pTargetedHandlers;
    CCArray* m_pStandardHandlers;
    bool m_bLocked;
    bool m_bToAdd;
    bool m_bToRemove;
    CCArray* m_pHandlersToAdd;
    ccCArray* m_pHandlersToRemove;
    bool m_bToQuit;
    bool m_bDispatchEvents;
    PAD = 0x12;
    int m_targetPrio;
    CCDictionary* m_pForcePrioDict;
    int m_forcePrio;
}

}

// Mods pass null for these all the time.

class CCMenuItemSpriteExtra {
    [[ScriptNullable("selectedSprite")]]
    static CCMenuItemSpriteExtra* create(cocos2d::CCNode* sprite, cocos2d::CCNode* selectedSprite,
                                         cocos2d::CCObject* target, cocos2d::SEL_MenuHandler callback);
}

class FLAlertLayer {
    [[ScriptNullable("delegate")]]
    static FLAlertLayer* create(FLAlertLayerProtocol* delegate, char const* title, gd::string desc,
                                char const* btn1, char const* btn2, float width);
}

// The state that is all numbers, and that the game never points to, is a table in scripts.
[[ScriptValue]] class CAState {}
[[ScriptValue]] class EnterEffectAnimValue {}
[[ScriptValue]] class FMODSoundTween {}
[[ScriptValue]] class GameObjectEditorState {}
[[ScriptValue]] class GJAssetDownloadAction {}
[[ScriptValue]] class GJPointDouble {}
[[ScriptValue]] class GJTransformState {}
[[ScriptValue]] class GJValueTween {}
[[ScriptValue]] class PlayerButtonCommand {}
[[ScriptValue]] class RecordButtonCommand {}
[[ScriptValue]] class SFXStateContainer {}
[[ScriptValue]] class SoundStateContainer {}
[[ScriptValue]] class UIButtonConfig {}
