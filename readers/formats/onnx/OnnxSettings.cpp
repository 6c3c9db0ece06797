#include "readers/formats/onnx/OnnxSettings.h"

#include "readers/formats/onnx/onnx.pb.h"

#include <QHash>

namespace tensorscope::onnx {
namespace {

bool takesAsSetting(const QString& op, int input)
{
    static const QHash<QString, QList<int>> settings = [] {
        QHash<QString, QList<int>> table;
        const auto add = [&](const QList<int>& inputs, const QString& ops) {
            for (const QString& name : ops.split(' '))
                table.insert(name, inputs);
        };
        add({0}, "ConstantOfShape Shape Size Where If BlackmanWindow HammingWindow HannWindow");
        add({0, 1}, "Loop");
        add({0, 1, 2, 3, 4}, "Range MelWeightMatrix");
        add({1},
            "Reshape Expand Tile Squeeze Unsqueeze Split SplitToSequence SequenceAt TopK CumSum Trilu Pow");
        add({1}, "Gather GatherElements GatherND Scatter ScatterElements ScatterND Compress ReverseSequence");
        add({1}, "Upsample CenterCropPad AffineGrid");
        add({1, 2}, "Clip Dropout OneHot DFT Col2Im MaxUnpool QuantizeLinear DequantizeLinear");
        add({1, 2, 3, 4}, "Slice Pad Resize");
        add({1, 2, 4, 5, 6, 7}, "QLinearConv QLinearMatMul");
        add({1, 3}, "STFT");
        add({2, 3, 4}, "ConvInteger MatMulInteger NonMaxSuppression");
        add({4}, "RNN GRU LSTM");
        return table;
    }();
    return op.startsWith(u"Reduce") ? input == 1 : settings.value(op).contains(input);
}

/// What exporters work out shapes with. Other nodes are left out: the weights of a router or a detector lead
/// to nothing but indexes, and are still weights.
bool mayComputeSetting(const QString& op)
{
    static const QStringList ops =
        QString("Identity Cast CastLike Concat Gather Slice Reshape Squeeze Unsqueeze "
                "Transpose Expand Add Sub Mul Div Mod Neg Floor Ceil Min Max Equal Where")
            .split(' ');
    return ops.contains(op);
}

struct ValueUses {
    QSet<QString> asSetting;
    QSet<QString> asData;

    bool isSetting(const std::string& value) const
    {
        const QString name = QString::fromStdString(value);
        return asSetting.contains(name) && !asData.contains(name);
    }

    /// Backwards, so that all uses of a node's output are known before its inputs are judged.
    void collect(const GraphMessage& graph)
    {
        for (const ValueInfo& output : graph.output())
            asData.insert(QString::fromStdString(output.name()));
        for (int index = graph.node_size() - 1; index >= 0; --index) {
            const NodeMessage& node = graph.node(index);
            const QString op = QString::fromStdString(node.op_type());
            const bool givesSetting =
                node.output_size() == 1 && isSetting(node.output(0)) && mayComputeSetting(op);
            for (int input = 0; input < node.input_size(); ++input) {
                QSet<QString>& uses = givesSetting || takesAsSetting(op, input) ? asSetting : asData;
                uses.insert(QString::fromStdString(node.input(input)));
            }
            for (const Attribute& attribute : node.attribute()) {
                if (attribute.has_g())
                    collect(attribute.g());
            }
        }
    }
};

} // namespace

QSet<QString> settingsIn(const GraphMessage& graph)
{
    ValueUses uses;
    uses.collect(graph);
    return uses.asSetting.subtract(uses.asData);
}

} // namespace tensorscope::onnx
