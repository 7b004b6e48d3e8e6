dllscope_component(input PUBLIC dllscope::model
                   PRIVATE dllscope::platform nlohmann_json::nlohmann_json OpenSSL::Crypto libs::archive libs::isal TBB::tbb)
