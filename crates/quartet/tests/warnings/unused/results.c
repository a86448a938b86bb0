__attribute__((warn_unused_result)) int save(void);
[[nodiscard]] int load(void);

int f(void) {
    save(); //! warning: ignoring the return value of 'save', declared with attribute 'warn_unused_result'
    (void)save(); //! warning: [-Wunused-result]
    load(); //! warning: 'nodiscard'
    (void)load();
    (void)!save();
    if (save()) {}
    return save();
}

static inline void never_called(void) { save(); }
