#include "model/compare/AdamUpdate.h"

#include "model/catalog/OptimizerSlots.h"
#include "model/core/Numbers.h"
#include "model/tensor/Computed.h"

#include <QRegularExpression>

#include <Eigen/Core>

namespace tensorscope {
namespace {

/// The optimizer may have been given a wrapped model, and the file the bare one.
QString withoutWrappers(QString name)
{
    static const QRegularExpression wrapper(
        R"((?<![^./])(module|_orig_mod|_fsdp_wrapped_module|_checkpoint_wrapped_module)\.)");
    return name.remove(wrapper);
}

/// A rate may be stored as a tensor.
QString settingText(const Catalog& catalog, const QString& key)
{
    if (const auto found = catalog.metadata.find(key); found != catalog.metadata.end())
        return propertyText(found->second);
    const TensorEntry* entry = catalog.find(key);
    return entry && entry->tensor.size() == 1 ? entry->tensor.textAt(Shape(entry->tensor.rank(), 0))
                                              : QString();
}

/// The numbers of a setting on which all those groups agree; none if it is not stored.
std::vector<double> settingOf(const Catalog& catalog, const QStringList& groups, const QString& name)
{
    QString text = groups.isEmpty() ? QString() : settingText(catalog, groups.front() + name);
    for (const QString& group : groups.mid(1)) {
        if (settingText(catalog, group + name) != text)
            throw Error(
                Text::tr("the optimizer's groups differ in \"%1\", and the checkpoint does not show which "
                         "weight is in which")
                    .arg(name));
    }
    std::vector<double> numbers;
    for (const QString& item : text.remove('[').remove(']').split(',')) {
        if (const std::optional<double> number = parseNumber(item))
            numbers.push_back(*number);
    }
    return numbers;
}

} // namespace

AdamState::AdamState(const Catalog& model, std::vector<CatalogPointer> catalogs)
    : m_catalogs(std::move(catalogs))
{
    // A spelling that two weights share means neither.
    QHash<QString, QString> weights;
    for (const TensorEntry& entry : model.tensors) {
        const QString whole = withoutWrappers(entry.name);
        for (const QString& spelling : {whole, whole.section('/', -1)}) {
            if (entry.role == Role::Trainable)
                weights[spelling] =
                    weights.value(spelling, entry.name) == entry.name ? entry.name : QString();
        }
    }
    for (const CatalogPointer& catalog : m_catalogs)
        addSlots(*catalog, weights);
}

void AdamState::addSlots(const Catalog& catalog, const QHash<QString, QString>& weights)
{
    QHash<QString, std::vector<ParameterGroup>> groups;
    for (const TensorEntry& entry : catalog.tensors) {
        const std::optional<SlotName> stored =
            entry.role == Role::Optimizer ? slotNameOf(entry.name) : std::nullopt;
        if (!stored)
            continue;
        const std::optional<std::int64_t> number = parseInteger(stored->parameter);
        const QString parameter = slotNameOf(entry.label).value_or(*stored).parameter;
        m_hasUnmatched |= stored->slot == u"exp_avg_sq" && number && entry.label.isEmpty();
        const QString weight = weights.value(withoutWrappers(parameter));
        if (weight.isEmpty() || (number && entry.label.isEmpty()))
            continue;

        Slots& own = m_byWeight[weight];
        own.tensors.insert(stored->slot, entry.tensor);
        if (std::exchange(own.catalog, &catalog))
            continue;
        own.stepKey = SlotName{stored->optimizer, {}, "step"}.nameFor(stored->parameter);
        if (!groups.contains(stored->optimizer))
            groups.insert(stored->optimizer, parameterGroupsOf(catalog, stored->optimizer));
        for (const ParameterGroup& group : std::as_const(groups[stored->optimizer])) {
            if (!number || group.holds(*number))
                own.groups << group.prefix;
        }
    }
}

std::optional<Tensor> AdamState::updateOf(const TensorEntry& weight) const
{
    const Slots own = m_byWeight.value(weight.name);
    if (!own.tensors.contains("exp_avg") || !own.tensors.contains("exp_avg_sq"))
        return std::nullopt;
    const Tensor first = own.tensors["exp_avg"];
    // AMSGrad divides by the largest second moment so far.
    const Tensor second = own.tensors.value("max_exp_avg_sq", own.tensors["exp_avg_sq"]);
    if (first.shape() != weight.tensor.shape() || second.shape() != first.shape() || isComplex(first.dtype()))
        throw Error(Text::tr("Adam's moments of \"%1\" are not real numbers in its shape").arg(weight.name));

    const auto setting = [&](const QString& name, std::size_t count) {
        std::vector<double> numbers = settingOf(*own.catalog, own.groups, name);
        if (numbers.size() != count)
            throw Error(
                Text::tr("Adam's update needs \"%1\", which the checkpoint does not store").arg(name));
        return numbers;
    };
    const double rate = setting("lr", 1).front();
    const std::vector<double> betas = setting("betas", 2);
    const auto epsilon = float(setting("eps", 1).front());
    // Before PyTorch 1.12 it is a plain number, beside the moments, and fused optimizers keep it in the
    // group.
    const Tensor counter = own.tensors.value("step");
    const auto stored = own.catalog->metadata.find(own.stepKey);
    const std::optional<double> plain =
        stored == own.catalog->metadata.end() ? std::nullopt : parseNumber(propertyText(stored->second));
    const double step = counter.size() == 1 ? counter.readAll<double>().front()
                      : plain               ? *plain
                                            : setting("step", 1).front();
    if (step < 1)
        return std::nullopt;

    const auto size = float(rate / (1 - std::pow(betas[0], step)));
    const auto correction = float(1 / std::sqrt(1 - std::pow(betas[1], step)));
    const auto fill = [=](AxisRange, AxisRange columns, float* out) {
        Eigen::Map<Eigen::ArrayXf> update(out, columns.count);
        Eigen::ArrayXf squares(columns.count);
        first.readValues(columns.start, columns.count, out);
        second.readValues(columns.start, columns.count, squares.data());
        update *= size / (squares.sqrt() * correction + epsilon);
    };
    return computedMatrix(1, first.size(), {first, second}, fill);
}

} // namespace tensorscope
