#pragma once

#include "model/catalog/Catalog.h"

#include <QHash>

namespace tensorscope {

/// The Adam moments in one step's files, by the weights that they belong to.
class AdamState {
public:
    /// `catalogs` may include the model's own.
    AdamState(const Catalog& model, std::vector<CatalogPointer> catalogs);

    /// lr · m̂ / (√v̂ + ε), worked out as it is read; nothing for a weight with no moments of its own. Throws
    /// if they are there, but a setting is not.
    std::optional<Tensor> updateOf(const TensorEntry& weight) const;
    /// Whether some moments have only a number, and so belong to no known weight.
    bool hasUnmatched() const { return m_hasUnmatched; }

private:
    struct Slots {
        const Catalog* catalog = nullptr;
        /// The prefixes of the groups that it may be in.
        QStringList groups;
        QString stepKey;
        QHash<QString, Tensor> tensors;
    };

    void addSlots(const Catalog& catalog, const QHash<QString, QString>& weights);

    std::vector<CatalogPointer> m_catalogs;
    QHash<QString, Slots> m_byWeight;
    bool m_hasUnmatched = false;
};

} // namespace tensorscope
