#include "readers/formats/tensorflow/graph/Roles.h"

#include "readers/formats/tensorflow/graph/Nodes.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"

#include <QSet>

namespace tensorscope::tf {
namespace {

QSet<QString> trainableVariables(const pb::MetaGraphDef& meta)
{
    QSet<QString> names;
    for (const auto& collection : meta.collection_def()) {
        if (collection.key() != "trainable_variables")
            continue;
        for (const std::string& encoded : collection.value().bytes_list().value()) {
            pb::VariableDef variable;
            if (!tryParse(encoded, variable))
                continue;
            const std::string& whole = variable.save_slice_info_def().full_name();
            names.insert(endpointOf(whole.empty() ? variable.variable_name() : whole).node);
        }
    }
    return names;
}

} // namespace

bool isOptimizerScope(QStringView part)
{
    static const QSet<QStringView> names{
        u"Adadelta",    u"Adafactor",       u"Adagrad",        u"AdagradDA",
        u"Adam",        u"AdamW",           u"Adamax",         u"AdaMax",
        u"Ftrl",        u"GradientDescent", u"LARSOptimizer",  u"Momentum",
        u"Nadam",       u"ProximalAdagrad", u"RMSProp",        u"RMSprop",
        u"SGD",         u"adam_m",          u"adam_v",         u"beta1_power",
        u"beta2_power", u"OptimizeLoss",    u".OPTIMIZER_SLOT"};
    return names.contains(withoutSerial(part));
}

Role roleByName(const QString& name, const Tensor& tensor)
{
    static const QSet<QStringView> statistics{u"moving_mean", u"moving_variance", u"moving_stddev",
                                              u"renorm_mean", u"renorm_stddev",   u"running_mean",
                                              u"running_var"};
    static const QSet<QStringView> counters{
        u"global_step",          u"step",       u"save_counter", u"learning_rate",
        u"seed_generator_state", u"_state_var", u"rnn_state"};
    const QList<QStringView> parts = QStringView(name).split('/');
    if (std::ranges::any_of(parts, isOptimizerScope))
        return Role::Optimizer;
    const QStringView last = withoutSerial(parts.last());
    if (!tensor.isNumeric() || counters.contains(last) || (isInteger(tensor.dtype()) && tensor.rank() == 0))
        return Role::Other;
    return statistics.contains(last) || last == u"ExponentialMovingAverage" ? Role::NonTrainable
                                                                            : Role::Trainable;
}

void assignRoles(Catalog& catalog, const pb::MetaGraphDef& meta)
{
    QSet<QString> names;
    for (const TensorEntry& entry : catalog.tensors)
        names.insert(entry.name);
    const QSet<QString> trainable = trainableVariables(meta);
    // A saver can store variables under other names than the graph's, and the list then says nothing.
    const bool isListed = trainable.intersects(names);

    for (TensorEntry& entry : catalog.tensors) {
        entry.role = roleByName(entry.name, entry.tensor);
        const bool isShadowCopy = entry.name.endsWith("/ExponentialMovingAverage")
                               && names.contains(entry.name.section('/', 0, -2));
        if (isShadowCopy)
            entry.role = Role::Optimizer;
        else if (trainable.contains(entry.name))
            entry.role = Role::Trainable;
        else if (isListed && entry.role == Role::Trainable)
            entry.role = Role::NonTrainable;
    }
}

} // namespace tensorscope::tf
