#include "readers/formats/keras/ModelConfig.h"

#include <QSet>

namespace tensorscope::keras {
namespace {

using Kind = LayerConfig::Kind;

LayerConfig parseLayer(const Options& entry);

/// Keras 1's names for settings, and the later ones.
Options withModernNames(Options options)
{
    static const std::pair<QString, QString> renamed[] = {
        {"border_mode", "padding"},
        {"subsample", "strides"},
        {"subsample_length", "strides"},
        {"stride", "strides"},
        {"pool_length", "pool_size"},
        {"atrous_rate", "dilation_rate"},
        {"bias", "use_bias"},
        {"output_dim", "units"},
        {"length", "size"},
        {"concat_axis", "axis"},
        {"dot_axes", "axes"},
        {"input_dtype", "dtype"},
        {"batch_input_shape", "batch_shape"},
    };
    for (const auto& [old, modern] : renamed) {
        if (options.has(old) && !options.has(modern))
            options.set(modern, options.value(old));
    }
    if (options.text("dim_ordering") == "th")
        options.set("data_format", "channels_first");
    return options;
}

Kind kindOf(const Options& entry, const QString& type, const Options& options)
{
    const QString module = entry.text("module");
    if (type == "InputLayer")
        return Kind::Input;
    if (options.has("layers") && (type == "Sequential" || options.has("input_layers")))
        return Kind::Model;
    if (module.contains(".ops.") || type.endsWith("OpLambda") || type == "TensorFlowOpLayer")
        return Kind::Operation;
    if (!module.isEmpty() && !module.startsWith("keras.") && !module.startsWith("tf_keras."))
        return Kind::Custom;
    return type == "TimeDistributed" && options.has("layer") ? Kind::TimeDistributed : Kind::Layer;
}

/// TensorFlow up to 2.3 stored an op as its NodeDef, with the constant inputs apart.
void unpackNodeDef(LayerConfig& layer)
{
    const Options node = layer.options.nested("node_def");
    const Options constants = layer.options.nested("constants");
    layer.options = Options({{"function", node.value("op")}});
    const Options attributes = node.nested("attr");
    for (const auto& [name, typed] : attributes.values().asKeyValueRange()) {
        const Options holder(typed.toMap());
        if (holder.has("i"))
            layer.options.set(name, holder.value("i").toLongLong());
        else
            layer.options.set(name, flattened(typed).value(0));
    }
    for (CallConfig& call : layer.calls) {
        QVariantList tensors = flattened(call.positional);
        call.positional.clear();
        while (!tensors.isEmpty() || constants.has(QString::number(call.positional.size()))) {
            const QString position = QString::number(call.positional.size());
            call.positional.append(constants.has(position) ? constants.value(position) : tensors.takeFirst());
        }
    }
}

LayerConfig impliedInput(const LayerConfig& model)
{
    const Options first = model.layers.empty() ? Options() : model.layers.front().options;
    Options options;
    options.set("batch_shape", first.has("batch_shape") ? first.value("batch_shape")
                                                        : model.options.value("build_input_shape"));
    const QString name = model.layers.empty() ? "input" : model.layers.front().name + "_input";
    LayerConfig input{.name = name, .type = "InputLayer", .kind = Kind::Input, .options = options};
    // A model that begins with another takes what that one takes.
    if (!options.has("batch_shape") && !model.layers.empty() && !model.layers.front().layers.empty())
        input.options = model.layers.front().layers.front().options;
    return input;
}

void chainLayers(LayerConfig& model)
{
    if (model.layers.empty() || model.layers.front().kind != Kind::Input)
        model.layers.insert(model.layers.begin(), impliedInput(model));
    model.layers.front().isListed = false;
    for (std::size_t index = 1; index < model.layers.size(); ++index) {
        LayerConfig& layer = model.layers[index];
        std::optional<Shape> shape = shapeFrom(layer.options.value("built_for"));
        if (shape && !shape->empty())
            shape->front() = unknownSize;
        CallConfig call;
        call.positional = {call.slotFor({.layer = model.layers[index - 1].name, .shape = shape})};
        layer.calls = {call};
    }
    model.inputs = {{.layer = model.layers.front().name}};
    model.outputs = {{.layer = model.layers.back().name}};
}

/// A nested model counts its own construction as call 0: always in Keras 2, and among the outputs in Keras 3.
void renumberCalls(LayerConfig& model, bool isKeras3Graph)
{
    std::vector<TensorReference*> references;
    for (LayerConfig& layer : model.layers) {
        for (CallConfig& call : layer.calls) {
            for (TensorReference& tensor : call.tensors)
                references.push_back(&tensor);
        }
    }
    const std::size_t firstOutput = references.size();
    for (TensorReference& output : model.outputs)
        references.push_back(&output);

    QHash<QString, const LayerConfig*> layers;
    for (const LayerConfig& layer : model.layers)
        layers.insert(layer.name, &layer);
    QSet<QString> countedFromZero;
    for (const TensorReference* reference : references) {
        if (reference->call == 0)
            countedFromZero.insert(reference->layer);
    }

    for (std::size_t index = 0; index < references.size(); ++index) {
        TensorReference& reference = *references[index];
        const LayerConfig* const layer = layers.value(reference.layer);
        if (!layer || reference.call < 1)
            continue;
        const bool isShifted = isKeras3Graph ? index >= firstOutput && layer->type != "Sequential"
                                             : !countedFromZero.contains(reference.layer);
        if (layer->calls.size() <= 1)
            reference.call = 0;
        else if (layer->kind == Kind::Model && isShifted)
            --reference.call;
    }
}

void parseInnerLayers(LayerConfig& model)
{
    bool isKeras3Graph = false;
    for (const QVariant& item : model.options.value("layers").toList()) {
        const Options entry(item.toMap());
        isKeras3Graph =
            isKeras3Graph || entry.value("inbound_nodes").toList().value(0).toMap().contains("args");
        model.layers.push_back(parseLayer(entry));
    }
    if (model.options.has("input_layers")) {
        model.inputs = parseReferences(model.options.value("input_layers"));
        model.outputs = parseReferences(model.options.value("output_layers"));
        renumberCalls(model, isKeras3Graph);
    } else {
        chainLayers(model);
    }
    model.options = {};
}

LayerConfig parseLayer(const Options& entry)
{
    LayerConfig layer;
    layer.type = entry.text("class_name");
    // An old Sequential's settings are the list of its layers.
    const QVariant config = entry.value("config");
    layer.options =
        withModernNames(Options(isList(config) ? QVariantMap{{"layers", config}} : config.toMap()));
    layer.options.set("built_for", entry.nested("build_config").value("input_shape"));
    layer.name = entry.text("name", layer.options.text("name", layer.type));
    layer.kind = kindOf(entry, layer.type, layer.options);
    layer.isTrainable = layer.options.flag("trainable", true);
    layer.sharedId = entry.value("shared_object_id").toString();
    for (const QVariant& node : entry.value("inbound_nodes").toList())
        layer.calls.push_back(parseCall(node));

    if (layer.kind == Kind::Model)
        parseInnerLayers(layer);
    else if (layer.kind == Kind::TimeDistributed)
        layer.layers = {parseLayer(layer.options.nested("layer"))};
    else if (layer.type == "TensorFlowOpLayer")
        unpackNodeDef(layer);
    else if (layer.type == "Bidirectional")
        layer.isTrainable &= layer.options.nested("layer").nested("config").flag("trainable", true);
    return layer;
}

} // namespace

LayerConfig parseModel(const QVariant& description)
{
    LayerConfig model = parseLayer(Options(description.toMap()));
    if (model.type.isEmpty())
        throw Error(Text::tr("it names no model class"));
    if (model.kind != Kind::Model)
        model = {
            .name = model.name, .type = model.type, .kind = Kind::Custom, .isTrainable = model.isTrainable};
    return model;
}

void forEachLayer(LayerConfig& layer, const std::function<void(LayerConfig&)>& visit)
{
    visit(layer);
    for (LayerConfig& inner : layer.layers)
        forEachLayer(inner, visit);
}

} // namespace tensorscope::keras
