// The classes of Cocos that are nothing but virtual functions, each in the order of its table.

namespace cocos2d {

class TypeInfo { virtual long getClassTypeInfo(); }
class CCAccelerometerDelegate { virtual void didAccelerate(CCAcceleration* acceleration); }
class CCSceneDelegate { virtual void willSwitchToScene(CCScene* scene); }
class CCSceneTransitionDelegate { virtual void sceneWillResume(); }
class CCTransitionEaseScene { virtual CCActionInterval* easeActionWithAction(CCActionInterval* action); }
class extension::ColorPickerDelegate { virtual void colorValueChanged(ccColor3B color); }

class CCRGBAProtocol {
    virtual void setColor(ccColor3B const& color);
    virtual ccColor3B const& getColor();
    virtual ccColor3B const& getDisplayedColor();
    virtual uint8_t getDisplayedOpacity();
    virtual uint8_t getOpacity();
    virtual void setOpacity(uint8_t opacity);
    virtual void setOpacityModifyRGB(bool on);
    virtual bool isOpacityModifyRGB();
    virtual bool isCascadeColorEnabled();
    virtual void setCascadeColorEnabled(bool on);
    virtual void updateDisplayedColor(ccColor3B const& color);
    virtual bool isCascadeOpacityEnabled();
    virtual void setCascadeOpacityEnabled(bool on);
    virtual void updateDisplayedOpacity(uint8_t opacity);
}

class CCBlendProtocol {
    virtual void setBlendFunc(ccBlendFunc blend);
    virtual ccBlendFunc getBlendFunc();
}

class CCTextureProtocol : CCBlendProtocol {
    virtual CCTexture2D* getTexture();
    virtual void setTexture(CCTexture2D* texture);
    PAD = 0;
}

class CCLabelProtocol {
    virtual void setString(char const* text);
    virtual char const* getString();
}

class CCTouchDelegate {
    virtual ~CCTouchDelegate();
    virtual bool ccTouchBegan(cocos2d::CCTouch* touch, cocos2d::CCEvent* event);
    virtual void ccTouchMoved(cocos2d::CCTouch* touch, cocos2d::CCEvent* event);
    virtual void ccTouchEnded(cocos2d::CCTouch* touch, cocos2d::CCEvent* event);
    virtual void ccTouchCancelled(cocos2d::CCTouch* touch, cocos2d::CCEvent* event);
    virtual void ccTouchesBegan(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void ccTouchesMoved(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void ccTouchesEnded(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void ccTouchesCancelled(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void setPreviousPriority(int priority);
    virtual int getPreviousPriority();
}

class EGLTouchDelegate {
    virtual void touchesBegan(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void touchesMoved(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void touchesEnded(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void touchesCancelled(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual ~EGLTouchDelegate();
}

class CCKeypadDelegate {
    virtual void keyBackClicked();
    virtual void keyMenuClicked();
}

class CCKeyboardDelegate {
    virtual void keyDown(enumKeyCodes key, double time);
    virtual void keyUp(enumKeyCodes key, double time);
}

class CCMouseDelegate {
    virtual void rightKeyDown();
    virtual void rightKeyUp();
    virtual void scrollWheel(float y, float x);
}

class CCIMEDelegate {
    virtual ~CCIMEDelegate();
    virtual bool attachWithIME();
    virtual bool detachWithIME();
    virtual bool canAttachWithIME();
    virtual void didAttachWithIME();
    virtual bool canDetachWithIME();
    virtual void didDetachWithIME();
    virtual void insertText(char const* text, int length, enumKeyCodes key);
    virtual void deleteBackward();
    virtual void deleteForward();
    virtual char const* getContentText();
    virtual void keyboardWillShow(CCIMEKeyboardNotificationInfo& info);
    virtual void keyboardDidShow(CCIMEKeyboardNotificationInfo& info);
    virtual void keyboardWillHide(CCIMEKeyboardNotificationInfo& info);
    virtual void keyboardDidHide(CCIMEKeyboardNotificationInfo& info);
}

class CCTextFieldDelegate {
    virtual bool onTextFieldAttachWithIME(CCTextFieldTTF* field);
    virtual bool onTextFieldDetachWithIME(CCTextFieldTTF* field);
    virtual bool onTextFieldInsertText(CCTextFieldTTF* field, char const* text, int length, enumKeyCodes key);
    virtual bool onTextFieldDeleteBackward(CCTextFieldTTF* field, char const* text, int length);
    virtual bool onDraw(CCTextFieldTTF* field);
    virtual void textChanged();
}

class CCSAXDelegator {
    virtual void startElement(void* context, char const* name, char const** attributes);
    virtual void endElement(void* context, char const* name);
    virtual void textHandler(void* context, char const* text, int length);
}

class CCApplicationProtocol {
    virtual ~CCApplicationProtocol();
    virtual bool applicationDidFinishLaunching();
    virtual void applicationDidEnterBackground();
    virtual void applicationWillEnterForeground();
    virtual void applicationWillBecomeActive();
    virtual void applicationWillResignActive();
    virtual void trySaveGame(bool force);
    virtual void gameDidSave();
    virtual void setAnimationInterval(double seconds);
    virtual LanguageType getCurrentLanguage();
    virtual TargetPlatform getTargetPlatform();
    virtual void openURL(char const* url);
}

class extension::CCScrollViewDelegate {
    virtual ~CCScrollViewDelegate();
    virtual void scrollViewDidScroll(CCScrollView* view);
    virtual void scrollViewDidZoom(CCScrollView* view);
}

class extension::CCSortableObject {
    virtual ~CCSortableObject();
    virtual void setObjectID(unsigned id);
    virtual unsigned getObjectID();
}

}
