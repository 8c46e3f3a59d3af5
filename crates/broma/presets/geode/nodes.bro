// The nodes that the game's own classes derive from. Each lists, in the order of its table, the
// virtual functions that its first base lacks. Their fields come from the bindings.

namespace cocos2d {

class CCNode : CCObject {
    virtual bool init();
    virtual void setZOrder(int order);
    virtual void _setZOrder(int order);
    virtual int getZOrder();
    virtual void setVertexZ(float z);
    virtual float getVertexZ();
    virtual void setScaleX(float scale);
    virtual float getScaleX();
    virtual void setScaleY(float scale);
    virtual float getScaleY();
    virtual void setScale(float scale);
    virtual float getScale();
    virtual void setScale(float x, float y);
    virtual void setPosition(CCPoint const& position);
    virtual CCPoint const& getPosition();
    virtual void setPosition(float x, float y);
    virtual void getPosition(float* x, float* y);
    virtual void setPositionX(float x);
    virtual float getPositionX();
    virtual void setPositionY(float y);
    virtual float getPositionY();
    virtual void setSkewX(float degrees);
    virtual float getSkewX();
    virtual void setSkewY(float degrees);
    virtual float getSkewY();
    virtual void setAnchorPoint(CCPoint const& point);
    virtual CCPoint const& getAnchorPoint();
    virtual CCPoint const& getAnchorPointInPoints();
    virtual void setContentSize(CCSize const& size);
    virtual CCSize const& getContentSize() const;
    virtual CCSize getScaledContentSize();
    virtual void setVisible(bool on);
    virtual bool isVisible();
    virtual void setRotation(float degrees);
    virtual float getRotation();
    virtual void setRotationX(float degrees);
    virtual float getRotationX();
    virtual void setRotationY(float degrees);
    virtual float getRotationY();
    virtual void setOrderOfArrival(unsigned order);
    virtual unsigned getOrderOfArrival();
    virtual void setGLServerState(ccGLServerState state);
    virtual ccGLServerState getGLServerState();
    virtual void ignoreAnchorPointForPosition(bool on);
    virtual bool isIgnoreAnchorPointForPosition();
    virtual void addChild(CCNode* child);
    virtual void addChild(CCNode* child, int order);
    virtual void addChild(CCNode* child, int order, int tag);
    virtual CCNode* getChildByTag(int tag);
    virtual CCArray* getChildren();
    virtual unsigned getChildrenCount() const;
    virtual void setParent(CCNode* parent);
    virtual CCNode* getParent();
    virtual void removeFromParent();
    virtual void removeFromParentAndCleanup(bool cleanup);
    virtual void removeMeAndCleanup();
    virtual void removeChild(CCNode* child);
    virtual void removeChild(CCNode* child, bool cleanup);
    virtual void removeChildByTag(int tag);
    virtual void removeChildByTag(int tag, bool cleanup);
    virtual void removeAllChildren();
    virtual void removeAllChildrenWithCleanup(bool cleanup);
    virtual void reorderChild(CCNode* child, int order);
    virtual void sortAllChildren();
    virtual CCGridBase* getGrid();
    virtual void setGrid(CCGridBase* grid);
    virtual void* getUserData();
    virtual void setUserData(void* data);
    virtual CCObject* getUserObject();
    virtual void setUserObject(CCObject* object);
    virtual CCGLProgram* getShaderProgram();
    virtual void setShaderProgram(CCGLProgram* program);
    virtual CCCamera* getCamera();
    virtual bool isRunning();
    virtual void registerScriptHandler(int handler);
    virtual void unregisterScriptHandler();
    virtual void onEnter();
    virtual void onEnterTransitionDidFinish();
    virtual void onExit();
    virtual void onExitTransitionDidStart();
    virtual void cleanup();
    virtual void draw();
    virtual void visit();
    virtual void setActionManager(CCActionManager* manager);
    virtual CCActionManager* getActionManager();
    virtual void setScheduler(CCScheduler* scheduler);
    virtual CCScheduler* getScheduler();
    virtual void updateTransform();
    virtual CCAffineTransform nodeToParentTransform();
    virtual CCAffineTransform nodeToParentTransformFast();
    virtual CCAffineTransform parentToNodeTransform();
    virtual CCAffineTransform nodeToWorldTransform();
    virtual CCAffineTransform nodeToWorldTransformFast();
    virtual CCAffineTransform worldToNodeTransform();
    virtual bool addComponent(CCComponent* component);
    virtual bool removeComponent(char const* name);
    virtual bool removeComponent(CCComponent* component);
    virtual void removeAllComponents();
    virtual void updateTweenAction(float value, char const* key);
    virtual void updateTweenActionInt(float value, int key);
}

class CCScene : CCNode {
    CCSceneDelegate* m_pDelegate;
}

class CCNodeRGBA : CCNode, CCRGBAProtocol {
    virtual uint8_t getOpacity();
    virtual uint8_t getDisplayedOpacity();
    virtual void setOpacity(uint8_t opacity);
    virtual void updateDisplayedOpacity(uint8_t opacity);
    virtual bool isCascadeOpacityEnabled();
    virtual void setCascadeOpacityEnabled(bool on);
    virtual ccColor3B const& getColor();
    virtual ccColor3B const& getDisplayedColor();
    virtual void setColor(ccColor3B const& color);
    virtual void updateDisplayedColor(ccColor3B const& color);
    virtual bool isCascadeColorEnabled();
    virtual void setCascadeColorEnabled(bool on);
    virtual void setOpacityModifyRGB(bool on);
    virtual bool isOpacityModifyRGB();
}

class CCDrawNode : CCNodeRGBA {}

class CCLayer : CCNode, CCTouchDelegate, CCAccelerometerDelegate, CCKeypadDelegate,
                CCKeyboardDelegate, CCMouseDelegate {
    virtual bool ccTouchBegan(cocos2d::CCTouch* touch, cocos2d::CCEvent* event);
    virtual void ccTouchMoved(cocos2d::CCTouch* touch, cocos2d::CCEvent* event);
    virtual void ccTouchEnded(cocos2d::CCTouch* touch, cocos2d::CCEvent* event);
    virtual void ccTouchCancelled(cocos2d::CCTouch* touch, cocos2d::CCEvent* event);
    virtual void ccTouchesBegan(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void ccTouchesMoved(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void ccTouchesEnded(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void ccTouchesCancelled(cocos2d::CCSet* touches, cocos2d::CCEvent* event);
    virtual void didAccelerate(CCAcceleration* acceleration);
    virtual void registerWithTouchDispatcher();
    virtual void registerScriptTouchHandler(int handler, bool multiple, int priority, bool swallows);
    virtual void unregisterScriptTouchHandler();
    virtual bool isTouchEnabled();
    virtual void setTouchEnabled(bool on);
    virtual void setTouchMode(ccTouchesMode mode);
    virtual int getTouchMode();
    virtual void setTouchPriority(int priority);
    virtual int getTouchPriority();
    virtual bool isAccelerometerEnabled();
    virtual void setAccelerometerEnabled(bool on);
    virtual void setAccelerometerInterval(double seconds);
    virtual bool isKeypadEnabled();
    virtual void setKeypadEnabled(bool on);
    virtual bool isKeyboardEnabled();
    virtual void setKeyboardEnabled(bool on);
    virtual bool isMouseEnabled();
    virtual void setMouseEnabled(bool on);
    virtual void keyBackClicked();
    virtual void keyMenuClicked();
    virtual void keyDown(enumKeyCodes key, double time);
    virtual void setPreviousPriority(int priority);
    virtual int getPreviousPriority();
}

class CCLayerRGBA : CCLayer, CCRGBAProtocol {
    virtual uint8_t getOpacity();
    virtual uint8_t getDisplayedOpacity();
    virtual void setOpacity(uint8_t opacity);
    virtual void updateDisplayedOpacity(uint8_t opacity);
    virtual bool isCascadeOpacityEnabled();
    virtual void setCascadeOpacityEnabled(bool on);
    virtual ccColor3B const& getColor();
    virtual ccColor3B const& getDisplayedColor();
    virtual void setColor(ccColor3B const& color);
    virtual void updateDisplayedColor(ccColor3B const& color);
    virtual bool isCascadeColorEnabled();
    virtual void setCascadeColorEnabled(bool on);
    virtual void setOpacityModifyRGB(bool on);
    virtual bool isOpacityModifyRGB();
}

class CCLayerColor : CCLayerRGBA, CCBlendProtocol {
    virtual bool initWithColor(ccColor4B const& color, float width, float height);
    virtual bool initWithColor(ccColor4B const& color);
    virtual ccBlendFunc getBlendFunc();
    virtual void setBlendFunc(ccBlendFunc blend);
    virtual void updateColor();
}

class CCLayerGradient : CCLayerColor {
    virtual bool initWithColor(ccColor4B const& start, ccColor4B const& end);
    virtual bool initWithColor(ccColor4B const& start, ccColor4B const& end, CCPoint const& along);
    virtual ccColor3B const& getStartColor();
    virtual void setStartColor(ccColor3B const& color);
    virtual ccColor3B const& getEndColor();
    virtual void setEndColor(ccColor3B const& color);
    virtual uint8_t getStartOpacity();
    virtual void setStartOpacity(uint8_t opacity);
    virtual uint8_t getEndOpacity();
    virtual void setEndOpacity(uint8_t opacity);
    virtual CCPoint const& getVector();
    virtual void setVector(CCPoint const& along);
    virtual void setCompressedInterpolation(bool on);
    virtual bool isCompressedInterpolation();
}

class CCSprite : CCNodeRGBA, CCTextureProtocol {
    virtual bool initWithTexture(CCTexture2D* texture);
    virtual bool initWithTexture(CCTexture2D* texture, CCRect const& rect);
    virtual bool initWithTexture(CCTexture2D* texture, CCRect const& rect, bool rotated);
    virtual bool initWithSpriteFrame(CCSpriteFrame* frame);
    virtual bool initWithSpriteFrameName(char const* name);
    virtual bool initWithFile(char const* file);
    virtual bool initWithFile(char const* file, CCRect const& rect);
    virtual void setTexture(CCTexture2D* texture);
    virtual CCTexture2D* getTexture();
    virtual void setBlendFunc(ccBlendFunc blend);
    virtual ccBlendFunc getBlendFunc();
    virtual void setChildColor(ccColor3B const& color);
    virtual void setChildOpacity(uint8_t opacity);
    virtual CCSpriteBatchNode* getBatchNode();
    virtual void setBatchNode(CCSpriteBatchNode* batch);
    virtual void refreshTextureRect();
    virtual void setTextureRect(CCRect const& rect);
    virtual void setTextureRect(CCRect const& rect, bool rotated, CCSize const& size);
    virtual void setVertexRect(CCRect const& rect);
    virtual void setDisplayFrame(CCSpriteFrame* frame);
    virtual bool isFrameDisplayed(CCSpriteFrame* frame);
    virtual CCSpriteFrame* displayFrame();
    virtual void setDisplayFrameWithAnimationName(char const* name, int index);
    virtual bool isDirty();
    virtual void setDirty(bool on);
    virtual void setTextureCoords(CCRect const& rect);
    virtual void updateBlendFunc();
    virtual void setReorderChildDirtyRecursively();
    virtual void setDirtyRecursively(bool on);
}

class CCSpriteBatchNode : CCNode, CCTextureProtocol {
    virtual CCTexture2D* getTexture();
    virtual void setTexture(CCTexture2D* texture);
    virtual void setBlendFunc(ccBlendFunc blend);
    virtual ccBlendFunc getBlendFunc();
}

class CCLabelBMFont : CCSpriteBatchNode, CCLabelProtocol, CCRGBAProtocol {
    virtual void setString(char const* text);
    virtual void setString(char const* text, bool update);
    virtual char const* getString();
    virtual void setCString(char const* text);
    virtual void updateLabel();
    virtual void setAlignment(CCTextAlignment alignment);
    virtual void setWidth(float width);
    virtual void setLineBreakWithoutSpace(bool on);
    virtual bool isOpacityModifyRGB();
    virtual void setOpacityModifyRGB(bool on);
    virtual uint8_t getOpacity();
    virtual uint8_t getDisplayedOpacity();
    virtual void setOpacity(uint8_t opacity);
    virtual void updateDisplayedOpacity(uint8_t opacity);
    virtual bool isCascadeOpacityEnabled();
    virtual void setCascadeOpacityEnabled(bool on);
    virtual ccColor3B const& getColor();
    virtual ccColor3B const& getDisplayedColor();
    virtual void setColor(ccColor3B const& color);
    virtual void updateDisplayedColor(ccColor3B const& color);
    virtual bool isCascadeColorEnabled();
    virtual void setCascadeColorEnabled(bool on);
    virtual void setString(unsigned short* text, bool update);
}

class CCMenu : CCLayerRGBA {
    virtual bool isEnabled();
    virtual void setEnabled(bool on);
}

class CCMenuItem : CCNodeRGBA {
    virtual void activate();
    virtual void selected();
    virtual void unselected();
    virtual void registerScriptTapHandler(int handler);
    virtual void unregisterScriptTapHandler();
    virtual bool isEnabled();
    virtual void setEnabled(bool on);
    virtual bool isSelected();
}

class CCMenuItemSprite : CCMenuItem {
    virtual CCNode* getNormalImage();
    virtual void setNormalImage(CCNode* image);
    virtual CCNode* getSelectedImage();
    virtual void setSelectedImage(CCNode* image);
    virtual CCNode* getDisabledImage();
    virtual void setDisabledImage(CCNode* image);
    virtual void updateImagesVisibility();
}

class CCMenuItemImage : CCMenuItemSprite {
    PAD = 0;
}

}
