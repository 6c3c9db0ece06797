#pragma once

#include "model/core/Properties.h"

#include <functional>
#include <vector>

namespace tensorscope {

/// What `--where` says: comparisons of hyperparameters with values, joined by `and`, `or` and `not`.
class RunCondition {
public:
    /// Throws for text that is no condition. An empty one lets every run pass.
    explicit RunCondition(const QString& text);

    /// The condition that a hyperparameter has this value.
    static QString equality(const QString& name, const Property& value);
    /// `first` may be empty.
    static QString both(const QString& first, const QString& second);

    /// A comparison with a hyperparameter that the run lacks fails.
    bool passes(const Properties& hparams) const { return !m_test || m_test(hparams); }
    /// Throws for a name that none of the runs has, and if none of them passes.
    void requireFits(const std::vector<const Properties*>& runs) const;

private:
    class Parser;
    using Test = std::function<bool(const Properties&)>;

    QString m_text;
    Test m_test;
    QStringList m_names;
};

} // namespace tensorscope
