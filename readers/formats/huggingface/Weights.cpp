#include "readers/formats/huggingface/Weights.h"

#include "model/catalog/Adapter.h"
#include "readers/formats/weights/Conventions.h"

namespace tensorscope::huggingface {
namespace {

QString modernName(QString name)
{
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias");
}

} // namespace

Weights::Weights(const Family& family, const Catalog& model, const Catalog* adapter)
    : m_family(family)
    , m_finds(family.spellingsOf({}).size())
{
    for (std::size_t index = 0; index < model.tensors.size(); ++index) {
        const TensorEntry& entry = model.tensors[index];
        if (entry.role != Role::Encoding)
            m_model.insert(modernName(entry.name), {&entry, adapter ? std::nullopt : std::optional(index)});
    }
    for (std::size_t index = 0; adapter && index < adapter->tensors.size(); ++index) {
        const TensorEntry& entry = adapter->tensors[index];
        if (const std::optional<QString> name = Adapter::unwrappedName(entry.name))
            m_adapter.insert(*name, {&entry, index});
    }
}

QString Weights::keyIn(const ByName& tensors, const QString& name) const
{
    for (const QString& spelling : tensors.isEmpty() ? QStringList() : m_family.spellingsOf(name)) {
        if (tensors.contains(spelling))
            return spelling;
    }
    return {};
}

bool Weights::has(const QString& name) const
{
    return !keyIn(m_model, name).isEmpty() || !keyIn(m_adapter, name).isEmpty();
}

QString Weights::nameInAdapter(const QString& name) const
{
    return keyIn(m_adapter, name);
}

Weight Weights::checked(Stored& stored, const Shape& shape)
{
    stored.isTaken = true;
    const TensorEntry& entry = *stored.entry;
    Weight weight{entry.tensor, stored.index};
    if (!inference::shapesAgree(entry.tensor.shape(), shape)) {
        weight.problem = Text::tr("\"%1\" has the shape %2, where config.json calls for %3")
                             .arg(entry.name, shapeText(entry.tensor.shape()), shapeText(shape));
    } else if (!entry.tensor.isNumeric() || isInteger(entry.tensor.dtype())) {
        weight.problem = Text::tr("\"%1\" is stored as %2, which is not decoded")
                             .arg(entry.name, entry.tensor.storedType());
    }
    return weight;
}

Weight Weights::take(const QString& name, const Shape& shape)
{
    const Weight original = takeOriginal(name, shape);
    const QString key = keyIn(m_adapter, name);
    return key.isEmpty() ? original : checked(m_adapter[key], shape);
}

Weight Weights::takeOriginal(const QString& name, const Shape& shape)
{
    const QString key = keyIn(m_model, name);
    if (key.isEmpty())
        return {.problem = Text::tr("the weight \"%1\" is missing").arg(spelled(name))};
    const QStringList spellings = m_family.spellingsOf(name);
    for (qsizetype spelling = 0; spelling < spellings.size(); ++spelling)
        m_finds[spelling] += int(spellings[spelling] == key);
    return checked(m_model[key], shape);
}

QStringList Weights::unused() const
{
    QStringList names;
    for (const ByName* tensors : {&m_model, &m_adapter}) {
        for (const auto& [name, stored] : tensors->asKeyValueRange()) {
            if (!stored.isTaken && !isSavedConstant(*stored.entry))
                names << name;
        }
    }
    std::ranges::sort(names, NaturalOrder());
    return names;
}

bool Weights::isAnyTaken() const
{
    return std::ranges::max(m_finds) > 0;
}

QString Weights::spelled(const QString& name) const
{
    return m_family.spellingsOf(name).at(std::ranges::max_element(m_finds) - m_finds.begin());
}

} // namespace tensorscope::huggingface
