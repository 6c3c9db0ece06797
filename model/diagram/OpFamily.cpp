#include "model/diagram/OpFamily.h"

#include <QRegularExpression>

#include <array>

namespace tensorscope {

OpFamily familyOf(const QString& type)
{
    const auto words = [](const char* pattern) {
        return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
    };
    static const std::array<std::pair<OpFamily, QRegularExpression>, 8> families{{
        {OpFamily::Input, words("^(input|placeholder|io node|iteratorgetnext)")},
        {OpFamily::Attention, words("attention")},
        {OpFamily::Embedding, words("embed")},
        {OpFamily::Normalization, words("(?<!random|truncated|standard)norm|^lrn")},
        {OpFamily::Layer, words("conv(?!ert)|dense|(?<!bi|tri|upsample_|quantize|^q)linear|matmul|gemm|addmm|"
                                "fully_conn|lstm|gru|rnn")},
        {OpFamily::Activation,
         words("elu|silu|swish|sigmoid|logistic|tanh|softmax|softplus|mish|activation|clip")},
        {OpFamily::Pooling, words("pool|resize|upsampl|mean")},
        {OpFamily::Layout,
         words("shape|flatten|transpose|permute|squeeze|expand|concat|split|slice|pad|crop|view|pack|tile|"
               "gather|cast|identity|dropout")},
    }};
    for (const auto& [family, pattern] : families) {
        if (type.contains(pattern))
            return family;
    }
    return OpFamily::Other;
}

} // namespace tensorscope
