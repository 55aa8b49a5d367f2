<?xml version="1.0" encoding="UTF-8"?>
<document version="1" source="samples/references.tif">
  <page number="1" width="1750" height="1667" dpi="300" rotation="0" skew="-0.8">
    <font id="f1" face="Tempora Bold" family="Times" match="exact" size="13" x-height="25" bold="true" italic="false" smallcaps="false" serif="true" mono="false"/>
    <font id="f2" face="STIXGeneral" family="Times" match="exact" size="10" x-height="19" bold="false" italic="false" smallcaps="true" serif="true" mono="false"/>
    <font id="f3" face="STIXGeneral" family="Times" match="exact" size="10" x-height="19" bold="false" italic="false" smallcaps="false" serif="true" mono="false"/>
    <font id="f4" face="Tempora Italic" family="Times" match="exact" size="10" x-height="18" bold="false" italic="true" smallcaps="false" serif="true" mono="false"/>
    <block role="heading" p="0.99" box="198 194 247 43" level="1">
      <line box="198 194 247 43">
        <run font="f1" p="0.9999">
          <word text="References" p="0.9929" box="198 194 247 43">
            <candidate font="f1" p="1"/>
            <glyph text="R" p="0.9929" box="198 195 37 39"/>
            <glyph text="e" p="0.9929" box="234 208 23 27"/>
            <glyph text="f" p="0.9929" box="257 194 18 41"/>
            <glyph text="e" p="0.9929" box="277 197 22 38"/>
            <glyph text="r" p="0.9929" box="303 209 19 26"/>
            <glyph text="e" p="0.9929" box="325 208 22 28"/>
            <glyph text="n" p="0.9929" box="349 208 28 28"/>
            <glyph text="c" p="0.9929" box="378 210 22 27"/>
            <glyph text="e" p="0.9929" box="401 209 24 28"/>
            <glyph text="s" p="0.9929" box="426 210 19 27"/>
            <trial round="1" face="Tempora Bold" p="1" likelihood="0.9648" verdict="confirmed"/>
          </word>
        </run>
      </line>
    </block>
    <block role="reference" p="0.99" box="195 405 1147 48">
      <line box="195 405 1147 48">
        <run font="f2" p="0.9984">
          <word text="Bellamy," p="0.9898" box="195 405 171 35">
            <alternative text="BellaMy," p="0.0033"/>
            <alternative text="BEllamy," p="0.0015"/>
            <candidate font="f2" p="1"/>
            <glyph text="B" p="0.9946" box="195 405 25 29"/>
            <glyph text="e" p="0.9931" box="220 412 18 22">
              <alternative text="E" p="0.0015"/>
            </glyph>
            <glyph text="l" p="0.9946" box="242 412 16 23"/>
            <glyph text="l" p="0.9946" box="262 412 18 23"/>
            <glyph text="a" p="0.9946" box="283 413 22 22"/>
            <glyph text="m" p="0.9913" box="307 412 25 24">
              <alternative text="M" p="0.0033"/>
            </glyph>
            <glyph text="y" p="0.9946" box="335 413 20 23"/>
            <glyph text="," p="0.9946" box="360 432 6 8"/>
            <trial round="1" face="STIXGeneral" p="1" likelihood="0.5" verdict="confirmed"/>
          </word>
        </run>
        <run font="f3" p="0.9971">
          <word text="R." p="0.9929" box="379 409 35 28">
            <alternative text="R," p="0.0034"/>
            <alternative text="rR." p="0.0005"/>
            <candidate font="f3" p="1"/>
            <glyph text="R" p="0.9963" box="379 409 27 28"/>
            <glyph text="." p="0.9929" box="409 432 5 5">
              <alternative text="," p="0.0034"/>
            </glyph>
            <trial round="1" face="STIXGeneral" p="1" likelihood="0.8174" verdict="confirmed"/>
          </word>
          <word text="(1974)." p="0.9933" box="429 409 118 35">
            <candidate font="f3" p="1"/>
            <glyph text="(" p="0.9933" box="429 410 10 32"/>
            <glyph text="1" p="0.9933" box="447 410 10 27"/>
            <glyph text="9" p="0.9933" box="463 410 18 28"/>
            <glyph text="7" p="0.9933" box="485 409 17 28"/>
            <glyph text="4" p="0.9933" box="504 410 20 28"/>
            <glyph text=")" p="0.9933" box="527 411 10 33"/>
            <glyph text="." p="0.9933" box="542 433 5 5"/>
            <trial round="1" face="STIXGeneral" p="1" likelihood="0.9869" verdict="confirmed"/>
          </word>
        </run>
        <run font="f4" p="0.9997">
          <word text="The" p="0.9992" box="563 409 58 31">
            <candidate font="f4" p="1"/>
            <glyph text="T" p="0.9992" box="563 411 19 28"/>
            <glyph text="h" p="0.9992" box="582 409 20 30"/>
            <glyph text="e" p="0.9992" box="605 420 16 20"/>
            <trial round="1" face="Tempora Italic" p="1" likelihood="0.9799" verdict="confirmed"/>
          </word>
          <word text="Compositor’s" p="0.8149" box="634 410 222 41">
            <alternative text="Compositor's" p="0.1751"/>
            <alternative text="Compositor’'s" p="0.0076"/>
            <candidate font="f4" p="1"/>
            <glyph text="C" p="0.99" box="634 410 26 30"/>
            <glyph text="o" p="0.99" box="659 420 21 21"/>
            <glyph text="m" p="0.99" box="680 421 31 29"/>
            <glyph text="p" p="0.99" box="711 422 20 29"/>
            <glyph text="o" p="0.99" box="732 421 19 21"/>
            <glyph text="s" p="0.99" box="753 422 15 20"/>
            <glyph text="i" p="0.99" box="770 413 11 29"/>
            <glyph text="t" p="0.99" box="782 419 10 23"/>
            <glyph text="o" p="0.99" box="792 423 19 19"/>
            <glyph text="r" p="0.99" box="815 422 15 21"/>
            <glyph text="’" p="0.8149" box="837 414 3 9">
              <alternative text="'" p="0.1751"/>
            </glyph>
            <glyph text="s" p="0.99" box="840 415 16 28"/>
            <trial round="1" face="Tempora Italic" p="1" likelihood="0.9911" verdict="confirmed"/>
          </word>
          <word text="Day." p="0.9911" box="868 415 77 38">
            <alternative text="Day," p="0.0048"/>
            <candidate font="f4" p="1"/>
            <glyph text="D" p="0.9959" box="868 415 29 29"/>
            <glyph text="a" p="0.9959" box="898 424 21 29"/>
            <glyph text="y" p="0.9959" box="919 425 17 28"/>
            <glyph text="." p="0.9911" box="940 439 5 5">
              <alternative text="," p="0.0048"/>
            </glyph>
            <trial round="1" face="Tempora Italic" p="1" likelihood="0.9945" verdict="confirmed"/>
          </word>
        </run>
        <run font="f3" p="0.9995">
          <word text="London:" p="0.9913" box="959 417 136 29">
            <candidate font="f3" p="1"/>
            <glyph text="L" p="0.9913" box="959 417 22 28"/>
            <glyph text="o" p="0.9913" box="983 425 19 20"/>
            <glyph text="n" p="0.9913" box="1006 426 17 19"/>
            <glyph text="d" p="0.9913" box="1025 417 18 29"/>
            <glyph text="o" p="0.9913" box="1046 426 19 20"/>
            <glyph text="n" p="0.9913" box="1068 427 18 19"/>
            <glyph text=":" p="0.9913" box="1089 427 6 19"/>
            <trial round="1" face="STIXGeneral" p="1" likelihood="0.9771" verdict="confirmed"/>
          </word>
          <word text="Harrow" p="0.9985" box="1109 418 125 30">
            <candidate font="f3" p="1"/>
            <glyph text="H" p="0.9985" box="1109 418 28 29"/>
            <glyph text="a" p="0.9985" box="1141 428 18 19"/>
            <glyph text="r" p="0.9985" box="1159 427 13 20"/>
            <glyph text="r" p="0.9985" box="1174 428 13 20"/>
            <glyph text="o" p="0.9985" box="1187 428 19 20"/>
            <glyph text="w" p="0.9985" box="1208 428 26 19"/>
            <trial round="1" face="STIXGeneral" p="1" likelihood="0.9703" verdict="confirmed"/>
          </word>
          <word text="Press." p="0.9907" box="1248 421 94 29">
            <candidate font="f3" p="1"/>
            <glyph text="P" p="0.9907" box="1248 421 21 28"/>
            <glyph text="r" p="0.9907" box="1271 430 13 19"/>
            <glyph text="e" p="0.9907" box="1283 430 17 19"/>
            <glyph text="s" p="0.9907" box="1303 429 14 20"/>
            <glyph text="s" p="0.9907" box="1320 430 13 20"/>
            <glyph text="." p="0.9907" box="1337 445 5 4"/>
            <trial round="1" face="STIXGeneral" p="1" likelihood="0.9814" verdict="confirmed"/>
          </word>
        </run>
      </line>
      <reference text="Bellamy, R. (1974). The Compositor’s Day. London: Harrow Press." type="book">
        <field label="author" text="Bellamy, R" start="0" end="10" p="0.9988" words="0 1"/>
        <field label="issued" text="1974" start="13" end="17" p="0.9996" words="2 2"/>
        <field label="title" text="The Compositor’s Day" start="20" end="40" p="0.998" words="3 5"/>
        <field label="publisher-place" text="London" start="42" end="48" p="0.9981" words="6 6"/>
        <field label="publisher" text="Harrow Press" start="50" end="62" p="0.9991" words="7 8"/>
        <author family="Bellamy" given="R."/>
      </reference>
    </block>
  </page>
</document>
