// The root of Cocos's classes, and its containers.

namespace cocos2d {

class CCCopying {
    virtual CCObject* copyWithZone(CCZone* zone);
}

[[counted]]
class CCObject : CCCopying {
    virtual ~CCObject();
    virtual bool isEqual(CCObject const* other);
    virtual void acceptVisitor(CCDataVisitor& visitor);
    virtual void update(float seconds);
    virtual void encodeWithCoder(DS_Dictionary* coder);
    virtual bool canEncode();
    virtual int getTag() const;
    virtual void setTag(int tag);

    unsigned retainCount() const { return m_uReference; }

    unsigned m_uID;
    [[NoLua]] int m_nLuaID;
    int m_nTag;
    [[NoLua]] unsigned m_uReference;
    [[NoLua]] unsigned m_uAutoReleaseCount;
    CCObjectType m_eObjType;
    int m_uIndexInArray;
    int m_nChildIndex;
    int m_unknown2;
    int m_nZOrder;
    int m_uOrderOfArrival;
    int m_unknown5;
}

[[NoLua, symbol("_ccArray")]]
struct ccArray {
    unsigned num;
    unsigned max;
    unsigned childIndex;
    void** arr;
}

class CCArray : CCObject {
    [[length]] unsigned count() const { return data ? data->num : 0; }

    /// Counts from 0, as in Cocos.
    CCObject* objectAtIndex(unsigned index) const {
        return index < count() ? static_cast<CCObject**>(data->arr)[index] : nullptr;
    }

    /// Counts from 1, as in Luau.
    CCObject* operator[](int position) const { return objectAtIndex(unsigned(position) - 1); }

    [[entries]] std::vector<CCObject*> toTable() const {
        std::vector<CCObject*> all;
        for (unsigned index = 0; index < count(); ++index)
            all.push_back(objectAtIndex(index));
        return all;
    }

    [[link(win, android)]] static CCArray* create();
    [[link(win, android)]] void addObject(CCObject* object);
    [[link(win, android)]] bool containsObject(CCObject* object) const;
    [[link(win, android)]] void removeObject(CCObject* object, bool release = true);
    [[link(win, android)]] void removeAllObjects();

    [[NoLua]] ccArray* data;
}

// What it holds is no `CCObject`, so scripts get handles.
[[symbol("_ccCArray")]]
struct ccCArray {
    ~ccCArray();

    [[length]] unsigned count() const { return num; }

    /// Counts from 1, as in Luau.
    void* operator[](int position) const {
        const unsigned index = unsigned(position) - 1;
        return index < num ? static_cast<decltype((*this)[0])*>(arr)[index] : nullptr;
    }

    [[entries]] std::vector<void*> toTable() const {
        decltype(toTable()) all;
        for (unsigned index = 0; index < num; ++index)
            all.push_back((*this)[int(index + 1)]);
        return all;
    }

    [[NoLua]] unsigned num;
    [[NoLua]] unsigned max;
    [[NoLua]] unsigned unknown;
    [[NoLua]] void** arr;
}

// From `table` on, it is an entry of a uthash table, which links its entries in the order of adding.
[[NoLua]]
class CCDictElement {
    ~CCDictElement();

    char m_szKey[256];
    intptr_t m_iKey;
    CCObject* m_pObject;
    void* table;
    CCDictElement* previous;
    CCDictElement* next;
    void* rest[3];
    unsigned keyLength;
    unsigned hash;
}

// `m_eDictType` is 1 if the keys are strings, and 2 if they are integers.
class CCDictionary : CCObject {
    [[length]] unsigned count();

    CCObject* operator[](gd::string const& key) { return m_eDictType == 1 ? objectForKey(key) : nullptr; }
    CCObject* operator[](int key) { return m_eDictType == 2 ? objectForKey(key) : nullptr; }

    [[entries]] std::map<std::string, CCObject*> byName() const {
        std::map<std::string, CCObject*> all;
        for (const auto* entry = m_pElements; entry && m_eDictType == 1; entry = entry->next)
            all[entry->m_szKey] = entry->m_pObject;
        return all;
    }

    [[entries]] std::map<int, CCObject*> byNumber() const {
        std::map<int, CCObject*> all;
        for (const auto* entry = m_pElements; entry && m_eDictType == 2; entry = entry->next)
            all[int(entry->m_iKey)] = entry->m_pObject;
        return all;
    }

    [[NoLua]] CCDictElement* m_pElements;
    [[NoLua]] int m_eDictType;
}

class CCString : CCObject {}

class CCAction : CCObject {
    virtual bool isDone();
    virtual void startWithTarget(CCNode* target);
    virtual void stop();
    virtual void step(float seconds);
}

class CCFiniteTimeAction : CCAction {
    virtual CCFiniteTimeAction* reverse();
}

class CCApplication : CCApplicationProtocol {
    win {
        virtual int run();
        virtual void setupGLView();
        virtual void platformShutdown();
    }
    mac, ios, android, linux { int run(); }

    PAD = win 0xc8, mac 0x30, ios 0, android 0;
}

}
